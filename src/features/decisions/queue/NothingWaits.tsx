import type { ReactNode } from 'react';
import { useLoaded } from '../../../store/rows.ts';
import { Empty, Loading } from '../../../ui/states.tsx';
import { useBlindSpots } from './useBlindSpots.ts';

export function NothingWaits(): ReactNode {
  const loaded = useLoaded('decisions');
  const mayBeIncomplete = useBlindSpots().length > 0;

  if (!loaded) return <Loading />;

  return (
    <Empty>
      {mayBeIncomplete ? 'Nothing that this console can see is waiting.' : 'Nothing is waiting.'}{' '}
      Deploys, permission requests and questions appear here as agents raise them.
    </Empty>
  );
}

import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useRow } from '../../../store/rows.ts';
import { Asker } from './Asker.tsx';

/** The server reads no directory, so a card takes its asker's standing there from the fleet. */
export function LiveAsker({
  decision,
  children,
}: {
  decision: Decision;
  children: ReactNode;
}): ReactNode {
  const agent = useRow('agents', decision.asker.agentKey);
  const fromFleet = decision.isRecorded ? agent?.directory?.state : undefined;

  return (
    <Asker request={{ ...decision, askerDirectory: fromFleet ?? decision.askerDirectory }}>
      {children}
    </Asker>
  );
}

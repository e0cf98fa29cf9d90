import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { act } from '../../store/actions.ts';
import { reportFailure } from '../../store/overlays.ts';
import { useRows } from '../../store/rows.ts';
import { Button } from '../../ui/Button.tsx';

/** A new browser is sent only the newest events. Tasks, the histogram and Export go by what it holds. */
export function LoadOlder(): ReactNode {
  const sources = useRows('links').filter(({ offers }) => offers.includes('older-events'));

  const { mutateAsync, isPending } = useMutation({
    mutationFn: () =>
      Promise.any(sources.map(({ id }) => act(id, { type: 'load-older-events' }))).catch(
        (failure: AggregateError) => Promise.reject(failure.errors[0]),
      ),
  });

  if (sources.length === 0) return null;

  return (
    <Button
      small
      tone="quiet"
      offBecause={isPending && 'Loading'}
      onClick={() => reportFailure('Load older', mutateAsync())}
      title="Fetch older events from the server into this browser"
    >
      Load older
    </Button>
  );
}

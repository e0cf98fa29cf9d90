import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';

const STEP = 200;

interface ShownProps<Entry> {
  entries: readonly Entry[];
  atFirst?: number;
  children: (shown: Entry[]) => ReactNode;
}

/** The start of a list that may have tens of thousands of entries, and a way to the rest. */
export function Shown<Entry>({ entries, atFirst = 25, children }: ShownProps<Entry>): ReactNode {
  const [count, setCount] = useState(atFirst);

  return (
    <>
      {children(entries.slice(0, count))}
      {entries.length > count && (
        <p className="mt-2 flex items-center gap-3 text-muted">
          {formatCount(count)} of {formatCount(entries.length)}
          <Button small tone="quiet" onClick={() => setCount(count + STEP)}>
            Show more
          </Button>
        </p>
      )}
    </>
  );
}

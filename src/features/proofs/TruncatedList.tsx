import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/Button.tsx';
import { formatCount } from '../../ui/format.ts';

const STEP = 200;

interface TruncatedListProps<Entry> {
  entries: readonly Entry[];
  atFirst?: number;
  children: (shown: Entry[]) => ReactNode;
}

/** Shows the start of a long list, with a button to show more. */
export function TruncatedList<Entry>({
  entries,
  atFirst = 25,
  children,
}: TruncatedListProps<Entry>): ReactNode {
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

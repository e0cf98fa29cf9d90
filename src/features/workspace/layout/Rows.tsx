import { type ComponentProps, type ReactNode, useState } from 'react';
import { useReadOnly } from '../../../store/config.ts';
import { Button } from '../../../ui/Button.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Empty, Problem } from '../../../ui/states.tsx';

const PAGE_SIZE = 50;

interface RowsProps<Item> {
  items: Item[];
  empty: ReactNode;
  /** Gives a keyed `Row`. */
  children: (item: Item) => ReactNode;
}

export function Rows<Item>({ items, empty, children }: RowsProps<Item>): ReactNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  if (items.length === 0) return <Empty>{empty}</Empty>;

  return (
    <>
      <ul>{items.slice(0, limit).map(children)}</ul>
      {items.length > limit && (
        <Button small tone="quiet" className="mt-2" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more of {formatCount(items.length)}
        </Button>
      )}
    </>
  );
}

interface RowProps extends Omit<ComponentProps<'li'>, 'title'> {
  title: ReactNode;
  /** Stands beside the title. */
  status?: ReactNode;
  /** Left out of a read-only console. */
  actions?: ReactNode;
  /** Why its last action failed. */
  error?: Error | null;
}

export function Row({ title, status, actions, error, children, ...item }: RowProps): ReactNode {
  const readOnly = useReadOnly();

  return (
    <li {...item} className="flex flex-wrap items-start gap-x-3 gap-y-1 border-rule border-b py-2">
      <div className="wrap-anywhere flex min-w-0 grow basis-64 flex-col gap-0.5">
        <p className="flex flex-wrap gap-x-3">
          <bdi className="min-w-0 font-bold">{title}</bdi>
          {status}
        </p>
        {children}
      </div>

      {actions && !readOnly && <div className="flex gap-2">{actions}</div>}
      {error && <Problem className="w-full">{error.message}</Problem>}
    </li>
  );
}

import { type ReactNode, useCallback } from 'react';
import { VirtualList } from '../../ui/VirtualList.tsx';

/** Up to here every row is mounted, so that the browser's own search and print see them all. */
const MOUNTED_WHOLE = 120;

interface LongListProps<Row> {
  label: string;
  rows: Row[];
  /** A first guess, in pixels. */
  rowHeight: number;
  children: (row: Row) => ReactNode;
}

export function LongList<Row extends { id: string }>(props: LongListProps<Row>): ReactNode {
  const { label, rows, rowHeight, children } = props;
  const keyOf = useCallback((index: number): string => rows[index]?.id ?? '', [rows]);

  if (rows.length <= MOUNTED_WHOLE) {
    return (
      <ul aria-label={label}>
        {rows.map((row) => (
          <li key={row.id}>{children(row)}</li>
        ))}
      </ul>
    );
  }

  return (
    <VirtualList
      aria-label={label}
      count={rows.length}
      rowHeight={rowHeight}
      measured
      keyOf={keyOf}
    >
      {(index) => rows[index] && children(rows[index])}
    </VirtualList>
  );
}

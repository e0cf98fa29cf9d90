import { type ReactNode, useCallback } from 'react';
import { VirtualList } from './VirtualList.tsx';

interface LongListProps<Row> {
  label: string;
  rows: Row[];
  /** The field that tells rows apart. */
  by: keyof Row;
  /** In pixels. Every row has this height, unless `measured`, when it is a first guess. */
  rowHeight: number;
  measured?: boolean;
  /** A shorter list is mounted whole, so that the browser's own search and print see every row. */
  virtualFrom?: number;
  children: (row: Row) => ReactNode;
}

export function LongList<Row>(props: LongListProps<Row>): ReactNode {
  const { label, rows, by, virtualFrom = 121, children, ...size } = props;
  const keyOf = useCallback((index: number): string => String(rows[index]?.[by]), [rows, by]);

  if (rows.length < virtualFrom) {
    return (
      <ul aria-label={label}>
        {rows.map((row, index) => (
          <li key={keyOf(index)} style={{ height: size.measured ? undefined : size.rowHeight }}>
            {children(row)}
          </li>
        ))}
      </ul>
    );
  }

  return (
    <VirtualList aria-label={label} count={rows.length} keyOf={keyOf} {...size}>
      {(index) => rows[index] && children(rows[index])}
    </VirtualList>
  );
}

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Revealed } from '../../ui/Verbatim.tsx';
import { TruncatedList } from './TruncatedList.tsx';

export interface Column<Row> {
  title: string;
  /** A string is a bundle's own text, and is shown as such. */
  cell: (row: Row) => ReactNode;
  mono?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  atFirst?: number;
  attributesOf?: (row: Row) => Record<`data-${string}`, string | undefined>;
}

/** On a narrow screen each row becomes a stack, with the column's title before each value. */
export function Table<Row>(props: TableProps<Row>): ReactNode {
  const { label, rows, columns, atFirst, attributesOf } = props;

  return (
    <TruncatedList entries={rows} atFirst={atFirst}>
      {(shown) => (
        <table aria-label={label} className="w-full text-left max-md:block">
          <thead className="max-md:sr-only">
            <tr className="border-rule border-b">
              {columns.map(({ title }) => (
                <th key={title} scope="col" className="py-1 pr-4 font-normal text-muted">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="max-md:block">
            {shown.map((row, index) => (
              <tr
                // biome-ignore lint/suspicious/noArrayIndexKey: a refused bundle may repeat an id
                key={index}
                {...attributesOf?.(row)}
                className="border-rule border-b align-top max-md:block max-md:py-1.5"
              >
                {columns.map((column) => (
                  <Cell key={column.title} column={column} value={column.cell(row)} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </TruncatedList>
  );
}

function Cell<Row>({ column, value }: { column: Column<Row>; value: ReactNode }): ReactNode {
  return (
    <td
      data-title={column.title}
      className={clsx(
        'md:py-1.5 md:pr-4 max-md:flex max-md:items-baseline max-md:gap-2',
        'max-md:before:w-20 max-md:before:shrink-0 max-md:before:text-muted',
        'max-md:before:content-[attr(data-title)]',
      )}
    >
      <div className={clsx('wrap-anywhere min-w-0 flex-1 md:min-w-18', column.mono && 'font-mono')}>
        {typeof value === 'string' ? <Revealed text={value} /> : value}
      </div>
    </td>
  );
}

import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { lazy, Suspense } from '../lazy.tsx';
import { FILL_COLOUR } from '../tone.ts';
import { type ChartSeries, colourOf } from './series.ts';

const Plot = lazy(() => import('./Plot.tsx'));

const HEIGHT = 220;

interface StackedBarsProps {
  label: string;
  /** Names what a column is: "Day". */
  columnLabel: string;
  /** Memoise these and `series`. */
  columns: string[];
  /** At most `MAX_SERIES`. */
  series: ChartSeries[];
  format: (value: number | null) => string;
  /** For values that do not add up: each bar stands on zero, the first series in front. */
  overlaid?: boolean;
}

/** Stacked columns, with a legend that reads out one of them and a table that gives them all. */
export function StackedBars(props: StackedBarsProps): ReactNode {
  const { label, columns, series, format, overlaid } = props;
  const [pointedAt, setPointedAt] = useState<number | null>(null);
  const column = pointedAt ?? columns.length - 1;

  return (
    <figure aria-label={label} className="min-w-0">
      <figcaption className="flex flex-wrap gap-x-5 gap-y-1">
        <span className="w-14 font-bold">{columns[column]}</span>
        {series.map(({ key, label: name, values }, index) => (
          <span key={key} className="flex min-w-0 items-center gap-1.5">
            <span
              className={clsx(
                'size-3 shrink-0 forced-color-adjust-none',
                FILL_COLOUR[colourOf(index)],
              )}
            />
            <bdi className="truncate text-muted">{name}</bdi>
            <span className="min-w-14 shrink-0">{format(values[column] ?? null)}</span>
          </span>
        ))}
      </figcaption>

      <div aria-hidden="true" style={{ height: HEIGHT }}>
        <Suspense>
          <Plot {...{ columns, series, format, overlaid }} height={HEIGHT} onPoint={setPointedAt} />
        </Suspense>
      </div>

      <details>
        <summary className="link w-fit py-3 sm:py-1">Show as a table</summary>
        <ChartTable {...props} />
      </details>
    </figure>
  );
}

function ChartTable({ label, columnLabel, columns, series, format }: StackedBarsProps): ReactNode {
  return (
    <table aria-label={label} className="w-full table-fixed text-right">
      <thead>
        <tr className="text-muted *:truncate *:font-normal">
          <th className="text-left">{columnLabel}</th>
          {series.map(({ key, label: name }) => (
            <th key={key}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {columns.map((name, column) => (
          <tr key={name} className="border-rule border-t">
            <th scope="row" className="text-left font-normal">
              {name}
            </th>
            {series.map(({ key, values }) => (
              <td key={key}>{format(values[column] ?? null)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

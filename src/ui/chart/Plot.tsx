import { type ReactNode, useEffect, useRef } from 'react';
import UPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { useWidth } from '../useWidth.ts';
import { type ChartSeries, colourOf, stack } from './series.ts';

export interface PlotProps {
  columns: string[];
  series: ChartSeries[];
  overlaid?: boolean;
  height: number;
  format: (value: number) => string;
  /** Told the column under the pointer, or null when it leaves. */
  onPoint: (column: number | null) => void;
}

/** It is drawn afresh when a prop changes, so keep their identities steady. */
export default function Plot(props: PlotProps): ReactNode {
  const { columns, series, overlaid, height, format, onPoint } = props;
  const element = useRef<HTMLDivElement>(null);
  const { rems, remPixels } = useWidth(element);
  const width = Math.floor(rems * remPixels);

  useEffect(() => {
    if (!element.current || width === 0) return;

    const theme = getComputedStyle(element.current);
    const options = optionsOf({ columns, series, height, format, onPoint }, width, theme);

    // Each series is a bar from zero, so the tallest is painted first and the rest over it.
    const heights = (overlaid ? series.map(({ values }) => values) : stack(series)).reverse();
    const plot = new UPlot(
      options,
      [columns.map((_, index) => index), ...heights],
      element.current,
    );

    return () => plot.destroy();
  }, [columns, series, overlaid, height, format, onPoint, width]);

  return <div ref={element} className="overflow-hidden" style={{ height }} />;
}

function optionsOf(props: PlotProps, width: number, theme: CSSStyleDeclaration): UPlot.Options {
  const { columns, series, height, format, onPoint } = props;
  const colour = (token: string): string => theme.getPropertyValue(`--color-${token}`);

  const axis = {
    font: `${theme.fontSize} ${theme.fontFamily}`,
    stroke: colour('muted'),
    ticks: { show: false },
  };

  const bars = series.map((_, index) => ({
    fill: colour(colourOf(index)),
    width: 0,
    points: { show: false },
    paths: UPlot.paths.bars?.({ size: [0.8, 48] }),
  }));

  return {
    width,
    height,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, setScale: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
    scales: {
      x: { time: false, range: [-0.5, columns.length - 0.5] },
      y: { range: (_plot, _least, most) => [0, most * 1.05 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 72,
        incrs: [1, 2, 7, 14, 28],
        grid: { show: false },
        values: (_plot, indexes) => indexes.map((index) => columns[index] ?? ''),
      },
      {
        ...axis,
        size: 68,
        space: 40,
        grid: { stroke: colour('rule'), width: 1 },
        values: (_plot, values) => values.map(format),
      },
    ],
    series: [{}, ...bars.reverse()],
  };
}

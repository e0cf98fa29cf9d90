import type { Hue } from '../tone.ts';

export interface ChartSeries {
  key: string;
  label: string;
  /** One for each column. Null is unknown, and is drawn as nothing. */
  values: (number | null)[];
}

/** Bottom to top. Neighbours differ in lightness too, and no state colour is among them. */
const COLOURS = ['control', 'frame', 'frame-alt', 'muted'] as const;

export const MAX_SERIES = COLOURS.length;

export function colourOf(index: number): Hue | 'muted' {
  return COLOURS[index] ?? 'muted';
}

/** For each series, the height at which its part of each column ends. */
export function stack(series: ChartSeries[]): number[][] {
  const tops: number[][] = [];

  for (const { values } of series) {
    const below = tops.at(-1);
    tops.push(values.map((value, column) => (below?.[column] ?? 0) + (value ?? 0)));
  }

  return tops;
}

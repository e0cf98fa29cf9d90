export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

/** One run. It rejects if an event went missing, since its figures would then mean nothing. */
export type Measurement = (options: {
  daemonUrl: string | undefined;
  onPostgres: boolean;
}) => Promise<Figure[]>;

/** By nearest rank, so the result is always a value that was measured. */
export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');

  return value;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

/** How long inputs took to be answered. Within 100 ms, an answer feels immediate. */
export function responseFigure(name: string, timesMs: number[]): Figure {
  return { name: `${name}, p95`, value: percentile(timesMs, 0.95), unit: 'ms', atMost: 100 };
}

/** A line for each figure: its median over the runs, its range, and whether it meets its target. */
export function tabulate(runs: Figure[][]): string {
  const lines = (runs[0] ?? []).map((figure, index) => {
    const values = runs.flatMap((run) => run[index]?.value ?? []);
    const range = `${format(Math.min(...values))} to ${format(Math.max(...values))}`;

    return [
      `  ${figure.name.padEnd(54)}`,
      `${format(median(values)).padStart(8)} ${figure.unit.padEnd(9)}`,
      `(${range})`.padEnd(20),
      judge({ ...figure, value: median(values) }),
    ].join(' ');
  });

  return lines.map((line) => line.trimEnd()).join('\n');
}

function judge({ value, atMost, atLeast }: Figure): string {
  if (atMost !== undefined) return `${value <= atMost ? 'met' : 'MISSED'}: at most ${atMost}`;
  if (atLeast !== undefined) return `${value >= atLeast ? 'met' : 'MISSED'}: at least ${atLeast}`;

  return '';
}

function format(value: number): string {
  return value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

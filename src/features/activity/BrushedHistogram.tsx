import clsx from 'clsx';
import { type PointerEvent, type ReactNode, useState } from 'react';
import type { ActivityFilter, Histogram } from '../../model/activity.ts';
import { formatAge, formatCount, formatDateTime } from '../../ui/format.ts';
import { setTimeRange } from './filterInUrl.ts';

/** The axis is fixed when a drag begins, so that arrivals cannot slide it under the pointer. */
interface Drag {
  histogram: Histogram;
  anchor: number;
  head: number;
}

interface Props {
  histogram: Histogram;
  filter: ActivityFilter;
}

/** Matches over time, failures at the foot of each bar. Drag across it to choose a time range. */
export function BrushedHistogram({ histogram: latest, filter }: Props): ReactNode {
  const [drag, setDrag] = useState<Drag | null>(null);

  const histogram = drag?.histogram ?? latest;
  const { from, bucketMs, counts, failures } = histogram;
  const most = Math.max(1, ...counts);
  const brushed = drag ? bucketsOf(drag) : bucketsWithin(histogram, filter);

  function bucketAt({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    const bucket = Math.floor(((clientX - left) / width) * counts.length);

    return Math.min(counts.length - 1, Math.max(0, bucket));
  }

  function begin(event: PointerEvent): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag({ histogram, anchor: bucketAt(event), head: bucketAt(event) });
  }

  function finish(): void {
    if (!drag) return;

    const [start, end] = bucketsOf(drag);
    setTimeRange(from + start * bucketMs, from + end * bucketMs);
    setDrag(null);
  }

  return (
    <figure>
      <svg
        role="img"
        aria-label="Matching events over time. The From and Before filters choose a range."
        viewBox={`0 0 ${counts.length} 100`}
        preserveAspectRatio="none"
        className="h-14 w-full cursor-col-resize touch-pan-y select-none border-line border-b"
        onPointerDown={begin}
        onPointerMove={(event) => drag && setDrag({ ...drag, head: bucketAt(event) })}
        onPointerUp={finish}
        onPointerCancel={() => setDrag(null)}
      >
        {brushed && (
          <rect x={brushed[0]} width={brushed[1] - brushed[0]} height={100} className="fill-rule" />
        )}
        <path d={bars(counts, most)} className="fill-control" />
        <path d={bars(failures, most)} className="fill-bad" />
      </svg>

      <figcaption
        className={clsx(
          'flex justify-between gap-3 text-muted',
          !counts.some(Boolean) && 'invisible',
        )}
      >
        <span className="@max-xl:hidden">{formatDateTime(from)}</span>
        <span>
          {formatAge(bucketMs)} a bar, tallest {formatCount(Math.max(...counts))}. Drag to choose a
          time.
        </span>
        <span className="@max-xl:hidden">{formatDateTime(from + counts.length * bucketMs)}</span>
      </figcaption>
    </figure>
  );
}

function bars(values: number[], most: number): string {
  const outlines = values.map((value, index) => {
    const height = Math.max(4, Math.round((value / most) * 100));
    return value > 0 ? `M${index + 0.1} 100v-${height}h.8V100Z` : '';
  });

  return outlines.join('');
}

function bucketsOf({ anchor, head }: Drag): [number, number] {
  return [Math.min(anchor, head), Math.max(anchor, head) + 1];
}

function bucketsWithin(
  histogram: Histogram,
  { from, to }: ActivityFilter,
): [number, number] | null {
  if (from === undefined && to === undefined) return null;

  const position = (at: number): number =>
    Math.min(histogram.counts.length, Math.max(0, (at - histogram.from) / histogram.bucketMs));

  const start = position(from ?? -Infinity);
  return [start, Math.max(start, position(to ?? Infinity))];
}

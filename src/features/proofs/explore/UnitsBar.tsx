import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { UnitField, Units } from '../../../chio/swarm/units.ts';
import { formatUnits } from '../wording.ts';
import { share } from './diagram.ts';

const STATES: { field: UnitField; word: string; fill: string }[] = [
  { field: 'consumedUnits', word: 'consumed', fill: 'bg-active' },
  { field: 'activeUnits', word: 'active', fill: 'bg-control' },
  { field: 'reservedUnits', word: 'reserved', fill: 'bg-frame-alt' },
  { field: 'releasedUnits', word: 'released', fill: 'bg-muted' },
  { field: 'reversedUnits', word: 'reversed', fill: 'bg-line' },
];

/** In the order of the bar's segments, so the bar needs no key. */
export function unitsInWords(units: Units): string {
  const held = STATES.filter(({ field }) => units[field] > 0n);
  return held.map(({ field, word }) => `${formatUnits(units[field])} ${word}`).join(', ') || 'none';
}

/** `Math.max` takes no bigint. */
export function largestOf(amounts: bigint[]): bigint {
  return amounts.toSorted((left, right) => Number(right - left))[0] ?? 0n;
}

export function UnitsBar({ units, scale }: { units: Units; scale: bigint }): ReactNode {
  return (
    <div aria-hidden="true" className="flex h-4 min-w-24 gap-0.5 overflow-hidden bg-rule">
      {STATES.filter(({ field }) => units[field] > 0n).map(({ field, fill }) => (
        <span
          key={field}
          className={clsx('edged', fill)}
          style={{ width: `${100 * share(units[field], scale)}%` }}
        />
      ))}
    </div>
  );
}

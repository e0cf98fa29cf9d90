import type { ReactNode } from 'react';
import type { BudgetPool } from '../../../chio/records/swarm.ts';
import { NO_UNITS, UNIT_FIELDS, type Units } from '../../../chio/swarm/units.ts';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { formatUnits } from '../wording.ts';
import { largestOf, UnitsBar, unitsInWords } from './UnitsBar.tsx';

/** Chio compares the sum of all dimensions with the pool's single total. */
export function BudgetSummary({ pool }: { pool: BudgetPool }): ReactNode {
  const { allocations, totalUnits, currency } = pool;
  const allocated = allocations.reduce((sum, { maxUnits }) => sum + maxUnits, 0n);

  const units: Units = { ...NO_UNITS };
  for (const allocation of allocations) {
    for (const field of UNIT_FIELDS) units[field] += allocation[field];
  }

  return (
    <div className="wrap-anywhere flex flex-col gap-1">
      <UnitsBar units={units} scale={largestOf([allocated, totalUnits])} />
      <p>
        {formatUnits(allocated)} of {formatUnits(totalUnits)} units allocated (
        <Revealed text={currency} />)
      </p>
      <p className="text-muted">{unitsInWords(units)}</p>
      {allocated > totalUnits && (
        <Status signal="failed">{formatUnits(allocated - totalUnits)} more than the pool</Status>
      )}
    </div>
  );
}

import type { Allocation, Rollup } from '../records/swarm.ts';

/** The five states among which an allocation's units are divided. */
export const UNIT_FIELDS = [
  'reservedUnits',
  'activeUnits',
  'consumedUnits',
  'releasedUnits',
  'reversedUnits',
] as const;

export type UnitField = (typeof UNIT_FIELDS)[number];
export type Units = Record<UnitField, bigint>;

export const NO_UNITS: Readonly<Units> = {
  reservedUnits: 0n,
  activeUnits: 0n,
  consumedUnits: 0n,
  releasedUnits: 0n,
  reversedUnits: 0n,
};

export function sumOfUnits(units: Units): bigint {
  return UNIT_FIELDS.reduce((sum, field) => sum + units[field], 0n);
}

/** What a terminal receipt's rollups must say, by dimension. */
export function rollUp(allocations: readonly Allocation[]): Map<string, Rollup> {
  const rollups = new Map<string, Rollup>();

  for (const allocation of allocations) {
    const { dimensionId } = allocation;
    const rollup = rollups.get(dimensionId) ?? { dimensionId, ...NO_UNITS, totalUnits: 0n };

    for (const field of UNIT_FIELDS) rollup[field] += allocation[field];
    rollup.totalUnits = sumOfUnits(rollup);
    rollups.set(dimensionId, rollup);
  }

  return rollups;
}

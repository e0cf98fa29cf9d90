import type { Fact } from '../../../model/item.ts';

type MaybeFact = Omit<Fact, 'value'> & { value: string | null | undefined };

/** Leaves out the facts that have no value. */
export function knownFacts(facts: MaybeFact[]): Fact[] {
  return facts.flatMap(({ value, ...fact }) => (value ? [{ ...fact, value }] : []));
}

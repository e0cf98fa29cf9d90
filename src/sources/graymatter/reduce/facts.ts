import type { Fact } from '../../../model/item.ts';

type Candidate = Omit<Fact, 'value'> & { value: string | undefined };

/** Leaves out the facts that have no value. */
export function known(candidates: Candidate[]): Fact[] {
  return candidates.filter((candidate): candidate is Fact => candidate.value !== undefined);
}

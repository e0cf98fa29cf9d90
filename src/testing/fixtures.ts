import { describe, it } from 'vitest';
import { hasFixtures } from './fixtureFiles.ts';

export * from './fixtureFiles.ts';

/** Like `describe`, but `suite` runs, and so may read fixtures, only where they exist. */
export function describeConformance(title: string, suite: () => void) {
  if (hasFixtures) {
    describe(title, () => suite());
    return;
  }

  console.warn(`Skipped "${title}": the conformance fixtures are not beside this checkout.`);
  it.skip(title, () => {});
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, it } from 'vitest';

/** Other people's captures and bundles. They are read in place and are no part of the project. */
const FIXTURES = fileURLToPath(new URL('../../../shared/fixtures', import.meta.url));

export const fixturePath = (...parts: string[]) => join(FIXTURES, ...parts);
export const fixtureText = (...parts: string[]) => readFileSync(fixturePath(...parts), 'utf8');
export const fixtureJson = (...parts: string[]) => JSON.parse(fixtureText(...parts));

export const fixtureLines = (...parts: string[]) =>
  fixtureText(...parts)
    .split('\n')
    .filter((line) => line !== '');

/** Like `describe`, but `suite` runs, and so may read fixtures, only where they exist. */
export function describeConformance(title: string, suite: () => void) {
  if (existsSync(FIXTURES)) {
    describe(title, suite);
    return;
  }

  console.warn(`Skipped "${title}": the conformance fixtures are not beside this checkout.`);
  it.skip(title, () => {});
}

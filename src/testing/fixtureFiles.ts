import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Apart from fixtures.ts because browser tests use these too, and cannot load Vitest.

/** Other people's captures and bundles. They are read in place and are no part of the project. */
const FIXTURES = fileURLToPath(new URL('../../../shared/fixtures', import.meta.url));

export const hasFixtures = existsSync(FIXTURES);

export const fixturePath = (...parts: string[]) => join(FIXTURES, ...parts);
export const fixtureText = (...parts: string[]) => readFileSync(fixturePath(...parts), 'utf8');
export const fixtureJson = (...parts: string[]) => JSON.parse(fixtureText(...parts));

export const fixtureLines = (...parts: string[]) =>
  fixtureText(...parts)
    .split('\n')
    .filter((line) => line !== '');

import { readFile, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { keyedDigestOf } from '../../src/protocol/digest.ts';
import type { Write } from '../db/database.ts';
import { readFact, writeFact } from '../db/facts.ts';
import type { StoreDeps } from '../decisions/scope.ts';
import { errorCode } from '../userError.ts';

/** One transaction's worth of an import. */
export type Step = (write: Write) => Promise<void>;

/** Long enough for another server to take its turn at writing. */
const PAUSE_MS = 5;

/**
 * Imports a file and then deletes it. The database counts the steps that are done, so an import
 * survives a crash, and servers that start together share it. Returns false if the file has gone.
 */
export async function importOnce(
  file: string,
  { database, secret }: StoreDeps,
  stepsOf: (lines: string[]) => Step[],
): Promise<boolean> {
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  if (text === undefined) return false;

  const steps = stepsOf(
    text
      .replace(/^\uFEFF/, '')
      .split('\n')
      .filter((line) => line.trim() !== ''),
  );
  const name = `imported ${keyedDigestOf(text, secret.hashKey)}`;

  async function takeNextStep(write: Write): Promise<boolean> {
    const index = Number((await readFact(write.sql, name)) ?? 0);
    const step = steps[index];
    if (step === undefined) return false;

    await step(write);

    await writeFact(write.sql, name, String(index + 1));

    return true;
  }

  while (await database.write(takeNextStep)) await sleep(PAUSE_MS);

  await rm(file, { force: true });
  return true;
}

/** Joins groups into batches of about `size` items. No group is split. */
export function inBatches<Item>(groups: Iterable<Item[]>, size = 200): Item[][] {
  const batches: Item[][] = [];

  for (const group of groups) {
    const last = batches.at(-1);

    if (last && last.length < size) last.push(...group);
    else batches.push([...group]);
  }

  return batches;
}

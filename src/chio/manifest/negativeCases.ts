/** An export carries broken bundles of its own, and each must fail with the code that it states. */

import { folderOf, manifestLayout } from '../envelope/layout.ts';
import { matchesCode } from '../failureCodes.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { LIMITS, oversized } from '../intake/limits.ts';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { readJson, recordFrom, type Source } from '../records/fields.ts';
import { mutationShape, type NegativeCase } from '../records/manifest.ts';
import { Refused } from '../refusal.ts';
import type { NegativeCaseResult, Run } from '../run.ts';
import { type ExportContext, openFile } from './refs.ts';
import { checkSource } from './source.ts';

type Case = Inspection<NegativeCase>;
type Trial = (run: Run) => Promise<unknown>;

/** The manifest as it is written, and the checks that a changed copy of it goes through. */
export interface MutationBase {
  json: Json;
  check: (mutated: Json, run: Run) => Promise<void>;
}

const NEGATIVE = 'proof-room.negative-case.';

export async function checkNegativeCases(
  context: ExportContext,
  base: MutationBase,
): Promise<void> {
  const { manifest, run } = context;
  const cases = manifest.each('negative_cases');
  const seen = new Set<string>();

  if (cases.length > LIMITS.negativeCases) {
    throw oversized(`more than ${LIMITS.negativeCases} negative cases`, manifest.place.artifact);
  }

  for (const [index, negative] of cases.entries()) {
    run.progress(index, cases.length);
    negative.firstOf(seen, 'id', `${NEGATIVE}duplicate: ${negative.record.id}`);
    await failsAsStated(negative, trialOf(negative, context, base), run);
  }
}

/** Null for a kind of case that this verifier cannot run. */
function trialOf(negative: Case, context: ExportContext, base: MutationBase): Trial | null {
  const file = openFile(context, negative.record.path);
  const source = { prefix: `${NEGATIVE}invalid-json: `, artifact: file.path };
  const json = readJson(file.bytes, source);

  if (!isObject(json) || json.mutation === undefined) {
    return (run) => checkSource(manifestLayout(context.files, file, folderOf(file.path)), run);
  }

  const { id, expected_failure_code } = negative.record;
  const descriptor = inspect({ path: file.path, record: recordFrom(mutationShape, json, source) });
  descriptor.equals('id', id, `${NEGATIVE}descriptor-id-mismatch: ${id}`);
  descriptor.equals(
    'expected_failure_code',
    expected_failure_code,
    `${NEGATIVE}descriptor-expected-failure-mismatch: ${id}`,
  );

  const mutated = mutate(base.json, json.mutation, source);
  return mutated === undefined ? null : (run) => base.check(mutated, run);
}

/** Undefined unless the mutation is of the kind that replaces one member of the manifest. */
function mutate(manifest: Json, mutation: Json, { prefix, ...detail }: Source): Json | undefined {
  const { path, value }: JsonObject = isObject(mutation) ? mutation : {};
  if (!Array.isArray(path) || value === undefined) return undefined;

  const replaced = (holder: Json | undefined, depth: number): Json | undefined => {
    const key = path[depth];
    if (key === undefined) return value;
    // How Chio steps into a list is not known.
    if (Array.isArray(holder)) return undefined;

    if (typeof key !== 'string' || !isObject(holder) || !Object.hasOwn(holder, key)) {
      const sentence = `${prefix}the mutation names no member of the manifest`;
      throw new Refused('malformed', sentence, { ...detail, field: 'mutation.path' });
    }

    const member = replaced(holder[key], depth + 1);
    return member === undefined ? undefined : { ...holder, [key]: member };
  };
  return replaced(manifest, 0);
}

async function failsAsStated(negative: Case, trial: Trial | null, run: Run): Promise<void> {
  const { id, path, expected_failure_code: expectedCode } = negative.record;
  const record = (outcome: NegativeCaseResult['outcome']): void => {
    run.negativeCases.push({ id, path, expectedCode, outcome, sentence });
  };

  const fork = run.fork();
  const sentence = trial && (await sentenceOf(trial(fork)));
  const fault = faultIn(negative.record, sentence);

  if (!fault) return record('failed as stated');

  // Chio might refuse it, with the stated code, in a check that is not made here.
  if (!trial || fork.gaps.size > 0) {
    run.leaveUnchecked('negative-cases');
    return record('not checked');
  }

  record('not as stated');
  throw new Refused('inconsistent', NEGATIVE + fault, { artifact: path });
}

async function sentenceOf(trial: Promise<unknown>): Promise<string | null> {
  try {
    await trial;
    return null;
  } catch (error) {
    if (error instanceof Refused) return error.message;
    throw error;
  }
}

function faultIn(negative: NegativeCase, sentence: string | null): string | null {
  const { id, expected_failure_code: expected, observed_failure_code: observed } = negative;

  if (sentence === null) return `unexpected-success: ${id}`;
  if (!matchesCode(sentence, expected)) {
    return `failure-mismatch: ${id} expected ${expected} got ${sentence}`;
  }
  if (!matchesCode(sentence, observed)) {
    return `observed-failure-mismatch: ${id} expected ${observed} got ${sentence}`;
  }
  return null;
}

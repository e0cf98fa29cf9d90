/** Expected results stored beside bundles. They are compared with a verdict and never change it. */

import * as v from 'valibot';
import type { BundleFile } from '../envelope/layout.ts';
import { IN_EVIDENCE } from '../envelope/wording.ts';
import { fileSource, readJson } from '../records/fields.ts';
import { unlessRefused } from '../refusal.ts';
import type { Verdict } from '../verdict.ts';

export const NEGATIVE_FIXTURE = 'chio.swarm-authority.negative-fixture.v1';

export interface Pin {
  verdict: Verdict['verdict'];
  /** A failure code, or the start of a sentence. */
  failure: string | null;
}

/** Chio's descriptor of one negative fixture. */
const descriptor = v.object({
  schema: v.literal(NEGATIVE_FIXTURE),
  id: v.string(),
  case: v.string(),
  expected_failure_code: v.string(),
});

const expectation = v.object({
  verdict: v.picklist(['verified', 'rejected', 'incomplete']),
  reason: v.nullish(v.string()),
  failureCode: v.nullish(v.string()),
});

export function mayHoldPins(path: string): boolean {
  return /(?:^|\/)(?:expected|negatives\/[^/]+)\.json$/.test(path);
}

/** Pins by the name of the bundle's folder. A file that holds none is ignored. */
export function pinsIn({ path, bytes }: BundleFile): [string, Pin][] {
  // Nothing signs these files, so a byte order mark may be dropped.
  const json = unlessRefused(() => readJson(new TextDecoder().decode(bytes), fileSource(path)));

  if (v.is(descriptor, json)) {
    const pin: Pin = { verdict: 'rejected', failure: json.expected_failure_code };
    const stem = path.slice(path.lastIndexOf('/') + 1, -'.json'.length);
    return [json.id, json.case, stem].map((name) => [name, pin]);
  }

  return Object.entries(json ?? {}).flatMap(([name, entry]): [string, Pin][] =>
    v.is(expectation, entry)
      ? [[name, { verdict: entry.verdict, failure: entry.failureCode ?? entry.reason ?? null }]]
      : [],
  );
}

function openingOf(sentence: string): string {
  const bare = sentence.startsWith(IN_EVIDENCE) ? sentence.slice(IN_EVIDENCE.length) : sentence;
  return bare.split(': ', 1).join();
}

/** The code that Chio's fixtures give a sentence. */
export function failureCode(sentence: string): string {
  const slug = openingOf(sentence)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-');
  return `proof-room.negative.${slug}`;
}

export function meetsPin(verdict: Verdict, pin: Pin): boolean {
  if (verdict.verdict !== pin.verdict) return false;
  if (verdict.verdict !== 'rejected' || pin.failure === null) return true;

  const { sentence } = verdict.refusal;
  return [failureCode(sentence), openingOf(sentence), sentence].includes(pin.failure);
}

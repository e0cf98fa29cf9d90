/** Expected results stored beside bundles. They are compared with a verdict and never change it. */

import * as v from 'valibot';
import { type BundleFile, nameOf } from '../envelope/layout.ts';
import { tryRecord } from '../records/fields.ts';
import { Refused } from '../refusal.ts';
import { hasArchiveName, withoutArchiveEnding } from './archive.ts';
import { type FoundBundle, rejected } from './bundle.ts';
import { ABSENT, type Pin } from './pin.ts';
import { foldersOf } from './tops.ts';

export const NEGATIVE_FIXTURE = 'chio.swarm-authority.negative-fixture.v1';

const PIN_FILE = /(?<=^|\/)(?:expected|negatives\/[^/]+)\.json$/;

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
  return PIN_FILE.test(path);
}

/** A pin, and the bundle that it is for. */
interface PinnedBundle {
  /** The folder that the bundle should be in, with its final slash. */
  folder: string;
  /** What its own folder or archive may be called. */
  names: [string, ...string[]];
  pin: Pin;
}

/** A file that holds no pins is ignored. */
export function pinsIn({ path, bytes }: BundleFile): PinnedBundle[] {
  const folder = path.replace(PIN_FILE, '');
  const json = tryRecord(v.unknown(), bytes);

  if (v.is(descriptor, json)) {
    const stem = nameOf(path).slice(0, -'.json'.length);
    const pin: Pin = { verdict: 'rejected', failure: json.expected_failure_code };
    return [{ folder, names: [json.case, json.id, stem], pin }];
  }

  return Object.entries(json ?? {}).flatMap(([name, entry]): PinnedBundle[] => {
    if (!v.is(expectation, entry)) return [];

    const pin = { verdict: entry.verdict, failure: entry.failureCode ?? entry.reason ?? null };
    return [{ folder, names: [name], pin }];
  });
}

/** Gives each bundle its pin, and adds a rejection for each pin that has no bundle. */
export function withPins(found: FoundBundle[], pins: PinnedBundle[]): FoundBundle[] {
  const byName = new Map(
    pins.flatMap((pinned) => pinned.names.map((name) => [pinned.folder + name, pinned] as const)),
  );
  const present = new Set<string>();

  const bundles = found.map((bundle) => {
    const names = namesOf(bundle.path);
    for (const name of names) present.add(name);

    const pinned = names.map((name) => byName.get(name)).findLast(Boolean);
    return { ...bundle, pin: bundle.pin ?? pinned?.pin };
  });

  const absent = pins
    .filter(({ folder, names }) => !names.some((name) => present.has(folder + name)))
    .map(({ folder, names: [name], pin }) => ({
      ...rejected(folder + name, new Refused('missing', ABSENT + name)),
      pin,
    }));

  return [...bundles, ...absent];
}

/** How a pin in any folder above a bundle may name it: by its own name, or by its archive's. */
function namesOf(path: string): string[] {
  const names = path
    .split('/')
    .filter((name, index, all) => index === all.length - 1 || hasArchiveName(name))
    .flatMap((name) => [name, withoutArchiveEnding(name)]);

  return foldersOf(path).flatMap((folder) => names.map((name) => folder + name));
}

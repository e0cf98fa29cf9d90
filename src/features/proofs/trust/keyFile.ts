import * as v from 'valibot';
import { findKeys, type KeyCandidate, readKey } from '../../../chio/keys.ts';

const FORMAT = 'swarmdeck.trusted-keys';

const namedKey = v.object({
  role: v.picklist(['witness', 'root']),
  key: v.string(),
  name: v.string(),
});

/** A stored format: the same in this browser's storage and in an exported file. */
export const keyFileSchema = v.object({
  format: v.literal(FORMAT),
  version: v.literal(1),
  keys: v.array(namedKey),
});

export type NamedKey = v.InferOutput<typeof namedKey>;

export function keyFileOf(keys: NamedKey[]): v.InferOutput<typeof keyFileSchema> {
  return { format: FORMAT, version: 1, keys };
}

export const MAX_KEY_TEXT_LENGTH = 100_000;

export interface Candidates {
  candidates: KeyCandidate[];
  problems: string[];
}

/** An exported file keeps its names and roles. Any other text is searched for keys. */
export function candidatesIn(text: string): Candidates {
  if (text.length > MAX_KEY_TEXT_LENGTH) return nothingBecause('This is over 100 kB of text.');
  if (text.includes(`"${FORMAT}"`)) return exportedKeys(text);

  const found = findKeys(text);
  const isFruitless = text.trim() !== '' && found.candidates.length + found.problems.length === 0;
  return isFruitless ? nothingBecause('No key of 64 hex digits was found in this text.') : found;
}

function exportedKeys(text: string): Candidates {
  const file = v.safeParse(v.pipe(v.string(), v.trim(), v.parseJson(), keyFileSchema), text);
  if (!file.success) {
    return nothingBecause('This export is damaged, or comes from a newer Swarmdeck.');
  }

  const found: Candidates = { candidates: [], problems: [] };
  for (const [index, { role, key, name }] of file.output.keys.entries()) {
    const reading = readKey(key);
    if ('key' in reading) found.candidates.push({ role, key: reading.key, label: name });
    else found.problems.push(`Entry ${index + 1} is no key: ${reading.error}.`);
  }
  return found;
}

function nothingBecause(problem: string): Candidates {
  return { candidates: [], problems: [problem] };
}

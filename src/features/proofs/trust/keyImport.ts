/** Finds the keys in what a reviewer pastes or imports. */

import { evaluate, parse } from '@humanwhocodes/momoa';
import * as v from 'valibot';
import { findKeys, type KeyCandidate, readKey } from '../../../chio/keys.ts';
import { messageOf } from '../../../model/action.ts';
import { KEY_FILE_FORMAT, KEY_FILE_VERSION, keyFileSchema } from './keyFile.ts';

const MAX_LENGTH = 100_000;

const newerFile = v.object({ version: v.pipe(v.number(), v.gtValue(KEY_FILE_VERSION)) });

export interface Candidates {
  candidates: KeyCandidate[];
  problems: string[];
}

/** Unlike `Blob.text`, a `FileReader` reads the UTF-16 that Windows PowerShell writes. */
export function textOfKeyFile(file: File): Promise<string> {
  if (file.size > MAX_LENGTH) return Promise.reject(new Error('it is over 100 kB.'));
  if (file.size === 0) return Promise.reject(new Error('it is empty.'));

  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/** An exported file keeps its names and roles. Any other text is searched for keys. */
export function candidatesIn(text: string): Candidates {
  if (text.length > MAX_LENGTH) return nothingBecause('This is over 100 kB of text.');
  if (text.includes('\0')) return nothingBecause('This is not plain text. Save it as UTF-8.');
  if (text.includes(`"${KEY_FILE_FORMAT}"`)) return exportedKeys(text);

  const found = findKeys(text);
  const foundNothing = text.trim() !== '' && found.candidates.length + found.problems.length === 0;
  return foundNothing ? nothingBecause('No key of 64 hex digits was found in this text.') : found;
}

function exportedKeys(text: string): Candidates {
  let json: unknown;
  try {
    // People edit these files, so comments and trailing commas are read.
    json = evaluate(parse(text, { mode: 'json5' }));
  } catch (error) {
    return nothingBecause(`This keys file is not valid JSON: ${messageOf(error)}`);
  }

  if (v.is(newerFile, json)) return nothingBecause('This keys file is from a newer Swarmdeck.');

  const file = v.safeParse(keyFileSchema, json);
  if (!file.success) {
    const [issue] = file.issues;
    const fault = issue.received === 'undefined' ? 'is missing' : `must be ${issue.expected}`;
    return nothingBecause(`In this keys file, ${v.getDotPath(issue) ?? 'the top level'} ${fault}.`);
  }
  if (file.output.keys.length === 0) return nothingBecause('This keys file lists no keys.');

  const found: Candidates = { candidates: [], problems: [] };
  for (const [index, { role, key, name }] of file.output.keys.entries()) {
    const parsed = readKey(key);
    if ('key' in parsed) found.candidates.push({ role, key: parsed.key, label: name });
    else found.problems.push(`Entry ${index + 1} is no key: ${parsed.error}.`);
  }
  return found;
}

function nothingBecause(problem: string): Candidates {
  return { candidates: [], problems: [problem] };
}

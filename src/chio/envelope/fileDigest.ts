/** A file's digest covers its raw bytes, so even a changed newline is refused. */

import { digestOf } from '../crypto/digest.ts';
import { Refused, type Resave } from '../refusal.ts';
import type { BundleFile } from './layout.ts';

/** Looking for a cause takes some twenty passes over the file. */
const MAX_DIAGNOSED_BYTES = 16 * 2 ** 20;
const INDENTS = ['', '  ', '    ', '\t'];

interface Digests {
  expected: string;
  actual: string;
}

/** `subject` is the sentence up to its colon. */
export function matchesDigest(file: BundleFile, digests: Digests, subject: string): void {
  const { expected, actual } = digests;
  if (actual === expected) return;

  throw alteredFile(file, digests, `${subject}: expected ${expected}, got ${actual}`);
}

export function alteredFile(file: BundleFile, digests: Digests, sentence: string): Refused {
  const resaved = resavesBehind(file.bytes, digests.expected);
  return new Refused('altered', sentence, { artifact: file.path, ...digests, resaved });
}

interface Candidate {
  text: string;
  undone: Resave[];
}

/** Finds the editor or Git changes that explain a wrong digest. It never affects the verdict. */
function resavesBehind(bytes: Uint8Array, expected: string): Resave[] | undefined {
  if (bytes.length > MAX_DIAGNOSED_BYTES) return undefined;

  const saved = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  const text = saved.replace(/^\ufeff/, '');
  const undone: Resave[] = text === saved ? [] : ['byte-order-mark'];

  const unix = text.replace(/\r\n?/g, '\n');
  const lineEnds: Candidate[] = [
    { text, undone },
    { text: unix, undone: [...undone, 'line-ends'] },
    { text: unix.replaceAll('\n', '\r\n'), undone: [...undone, 'line-ends'] },
  ];
  const layouts = reindented(text).map(
    (layout): Candidate => ({ text: layout, undone: [...undone, 'indentation'] }),
  );

  const candidates = [...lineEnds, ...lineEnds.flatMap(otherEndings), ...layouts];
  return candidates.find((candidate) => digestOf(candidate.text) === expected)?.undone;
}

function otherEndings({ text, undone }: Candidate): Candidate[] {
  return ['', '\n'].map((ending) => ({
    text: text.trimEnd() + ending,
    undone: [...undone, 'final-newline'],
  }));
}

function reindented(text: string): string[] {
  try {
    const value: unknown = JSON.parse(text);
    return INDENTS.map((indent) => JSON.stringify(value, null, indent)).flatMap((layout) => [
      layout,
      `${layout}\n`,
    ]);
  } catch {
    // It is no longer JSON, so more than its layout changed.
    return [];
  }
}

import { clip, fields, MAX_JSON_DEPTH, stringifyJson, text } from '../../src/protocol/json.ts';
import { maskJson } from '../../src/protocol/mask/index.ts';
import { patchedFiles } from './editedFiles.ts';

const MAX_LINE_LENGTH = 200;

/** The field that says most about a call, for the tools that have one. */
const MAIN_FIELDS = [
  'command',
  'file_path',
  'notebook_path',
  'pattern',
  'url',
  'query',
  'description',
];

export function firstLine(whole: string): string {
  return clip(whole.trim().split('\n', 1)[0] ?? '', MAX_LINE_LENGTH);
}

/** Mask a value before any part is cut from it: half of a secret may no longer look like one. */
export function masked(value: unknown): unknown {
  try {
    return maskJson(value);
  } catch {
    return `Left out: it is nested more than ${MAX_JSON_DEPTH} deep.`;
  }
}

/** The first line of a call's main argument. `input` has been masked. */
export function mainArgument(tool: string, input: unknown): string {
  const main = MAIN_FIELDS.map((name) => text(fields(input)[name])).find(Boolean) ?? '';
  return firstLine(tool === 'apply_patch' ? patchedFiles(main).join(', ') : main);
}

/** A value of at most `maxBytes` as it is, and a longer one as the Swarm daemon marks it. */
export function clipped(value: unknown, maxBytes: number): unknown {
  const whole = typeof value === 'string' ? value : stringifyJson(value ?? null);
  const { read } = new TextEncoder().encodeInto(whole, new Uint8Array(maxBytes));

  if (read === whole.length) return value;
  return { truncated: true, bytes: whole.length, preview: whole.slice(0, read) };
}

/*
 * Readers for JSON of unknown form. Clients of this bus disagree on nearly every optional field, so
 * a value of the wrong type reads as absent instead of failing the whole message.
 */

import { ExactNumber, withExactNumbers } from './exactNumbers.ts';

export { ExactNumber };

/** Deeper than any real payload, and far short of the stack's limit. */
export const MAX_JSON_DEPTH = 64;

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

export function isFields(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  return !Array.isArray(value) && !(value instanceof ExactNumber);
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Text that is not empty. Ids and issue numbers also come as numbers. */
export function text(value: unknown): string | undefined {
  if (typeof value === 'string') return value === '' ? undefined : value;
  return typeof value === 'number' || value instanceof ExactNumber ? String(value) : undefined;
}

/** A quantity, for which the nearest double will do. */
export function quantity(value: unknown): number | undefined {
  return typeof value === 'number' || value instanceof ExactNumber ? Number(value) : undefined;
}

/** A word that is compared without regard to case. */
export function word(value: unknown): string | undefined {
  return text(value)?.trim().toLowerCase();
}

/** A list of texts, where a lone text counts as a list of one. */
export function texts(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).flatMap((element) => text(element) ?? []);
}

/** For switches that make a message more dangerous, where `"true"` must not read as false. */
export function isOn(value: unknown): boolean {
  return value === true || word(value) === 'true';
}

/**
 * Undefined for what is not JSON. The parser's own message is dropped: it quotes the text. A number
 * that a double would change is read as an `ExactNumber`.
 */
export function parseJson(json: string): unknown {
  try {
    return withExactNumbers(JSON.parse(json), json);
  } catch {
    return undefined;
  }
}

/** Like `JSON.stringify`, and writes an `ExactNumber` as the number that it was read from. */
export function stringifyJson(value: unknown, indent?: number): string {
  // Node 20 has no `JSON.rawJSON`. A random tag, which never leaves here, marks what to unquote.
  let tag = '';

  function tagged(this: Fields, name: string, field: unknown): unknown {
    if (!(this[name] instanceof ExactNumber)) return field;

    tag ||= crypto.getRandomValues(new Uint32Array(4)).join('_');
    return `${tag}${field}`;
  }

  const json = JSON.stringify(value, tagged, indent);
  return tag ? json.replace(new RegExp(`"${tag}([^"]+)"`, 'g'), '$1') : json;
}

/** The server's generated models hold objects as JSON text. Other text stays as it is. */
export function unpacked(value: unknown): unknown {
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
}

export function clip(whole: string, length: number): string {
  if (whole.length <= length) return whole;

  // A slice would keep all of a long text alive. Joining its characters makes a copy.
  return [...whole.slice(0, length + 1)].slice(0, -2).concat('…').join('');
}

/**
 * Chio has signed in two ways under the same schema ids. A bundle uses one throughout: the one
 * under which its passport verifies.
 */
export type Profile = 'plain' | 'wrapped';

/** A parsed record. Absent fields, and fields that hold their default, are undefined. */
export type Canonical =
  | null
  | string
  | boolean
  | number
  | bigint
  | readonly Canonical[]
  | { readonly [field: string]: Canonical | undefined };

const MAY_NEED_ESCAPE = /[^ !#-[\]-~]/;
const HIGH_CONTROLS = /[\u007f-\u009f]/g;

/**
 * RFC 8785, with Chio's two departures: integers keep all their digits, and the plain profile
 * also escapes U+007F to U+009F.
 */
export function canonicalText(value: Canonical, profile: Profile): string {
  const text = serialise(value);
  if (profile === 'wrapped') return text;

  return text.replace(HIGH_CONTROLS, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

function serialise(value: Canonical): string {
  if (typeof value === 'string') return quote(value);
  if (value === null || typeof value !== 'object') return String(value);
  if (isList(value)) return `[${value.map(serialise).join(',')}]`;

  let members = '';
  for (const field of Object.keys(value).sort()) {
    const member = value[field];
    if (member !== undefined) members += `${members && ','}${quote(field)}:${serialise(member)}`;
  }
  return `{${members}}`;
}

/** Nearly every string is an id or a digest, and needs no escape. */
function quote(text: string): string {
  return MAY_NEED_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function isList(value: Canonical): value is readonly Canonical[] {
  return Array.isArray(value);
}

/** Chio sorts by UTF-8 bytes. JavaScript's own order differs beyond U+FFFF. */
export function byCodePoint(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index += 1;

  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

export function sorted(texts: Iterable<string>): string[] {
  return [...texts].sort(byCodePoint);
}

export type Piece = { kind: 'text' | 'hidden' | 'mask'; text: string; start: number };

/** What the sources put in place of a secret. */
const MASK = '‹masked›';

/**
 * Characters that draw nothing, reorder their neighbours or pass for a space: controls, format
 * characters, fillers, odd spaces and lone surrogates. Tabs and line ends are left alone.
 */
const HIDDEN = /(?![ \t\n]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;

const SPECIAL = new RegExp(`${MASK}|(?:${HIDDEN.source}){1,256}`, 'gu');

/** Past this many marks, the rest is escaped in plain text, to bound the elements on the page. */
const MAX_PIECES = 2000;

export function hasHiddenCharacters(text: string): boolean {
  return HIDDEN.test(text);
}

/** Splits text so that masks can be marked, and writes each hidden character as its escape. */
export function splitHidden(text: string): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;

  for (const { 0: found, index } of text.matchAll(SPECIAL)) {
    if (pieces.length >= MAX_PIECES) break;
    if (index > start) pieces.push({ kind: 'text', text: text.slice(start, index), start });

    pieces.push({ kind: found === MASK ? 'mask' : 'hidden', text: shown(found), start: index });
    start = index + found.length;
  }

  if (start < text.length) {
    pieces.push({ kind: 'text', text: escapeHidden(text.slice(start)), start });
  }

  return pieces;
}

/** For places that hold plain text only, such as a notification. */
export function escapeHidden(text: string): string {
  return text.replace(SPECIAL, shown);
}

function shown(found: string): string {
  return found === MASK ? found : Array.from(found, escapeOf).join('');
}

function escapeOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`;
}

import { splitAtMasks } from '../protocol/mask/marks.ts';

export interface Piece {
  kind: 'text' | 'hidden' | 'mask';
  text: string;
}

/**
 * Characters that draw nothing, reorder their neighbours or pass for a space: controls, format
 * characters, fillers, odd spaces and lone surrogates. Tabs and line ends are left to `blankSpace`.
 */
const HIDDEN = /(?![ \t\n]|\r\n)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;

const HIDDEN_RUN = new RegExp(`((?:${HIDDEN.source}){1,256})`, 'gu');

/** Past this many marks, the rest is escaped in plain text, to bound the elements on the page. */
const MAX_PIECES = 2000;

export function hasHiddenCharacters(text: string): boolean {
  return HIDDEN.test(text);
}

/** Splits text so that masks can be marked, and writes each hidden character as its escape. */
export function splitHidden(text: string): Piece[] {
  const pieces = splitAtMasks(text).flatMap((part): Piece[] =>
    part.isMask ? [{ kind: 'mask', text: part.text }] : splitAtHidden(part.text),
  );

  if (pieces.length <= MAX_PIECES) return pieces;

  const rest = pieces.splice(MAX_PIECES).map((piece) => piece.text);
  return [...pieces, { kind: 'text', text: rest.join('') }];
}

function splitAtHidden(text: string): Piece[] {
  return text
    .split(HIDDEN_RUN)
    .map(
      (part, index): Piece =>
        index % 2 === 1 ? { kind: 'hidden', text: escapesOf(part) } : { kind: 'text', text: part },
    )
    .filter((piece) => piece.text !== '');
}

/** For places that hold plain text only, such as a notification. */
export function escapeHidden(text: string): string {
  return text.replace(HIDDEN_RUN, escapesOf);
}

function escapesOf(run: string): string {
  return Array.from(run, escapeOf).join('');
}

function escapeOf(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, '0')}`;
}

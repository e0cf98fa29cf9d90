import { isSecret, mayBeCommand } from './looks.ts';
import { OPERATOR, ROLE, type Script } from './shell.ts';
import { type Span, splitSpan, textAt } from './span.ts';

/** A value as it stands in a text: its first part, and all the parts to mask if it is secret. */
export interface Value extends Span {
  text: string;
  isQuoted: boolean;
  parts: Span[];
}

/** A quote, also as it stands in JSON text that is nested up to three deep. */
export const QUOTE = String.raw`\\{0,7}["']`;

const OPENING = new RegExp(String.raw`(?:\$(?=')|[bfr@](?="|'))?(?:"""|${QUOTE})`, 'y');

/** It stops short of a path that climbs, which changes what a URL or a command acts on. */
const BARE = /(?:(?!\$[({]|\/\.\.\/|,[\w.-]{1,64}=[^=])[^\s;&|<>()`"'\\]|\\[^\r\n"']){0,65536}/y;

/** Within quotes, `\n` is nearly always an escaped line break. */
const BARE_IN_QUOTES = new RegExp(BARE.source.replace(`\\\\[^`, `\\\\(?!\\\\*["'])[^nrt`), 'y');

const JOINING_OPERATORS = /[;&|<>()]{1,3}|["'`](?=\w)/y;

/** Reads the word or the quoted string at `start`. */
export function valueAt(script: Script, start: number): Value {
  const first = quotedAt(script, start) ?? bareAt(script, start + unclosedQuote(script, start));
  const { parts } = first;
  let { end } = first;

  // A shell joins `'it'"'"'s'` into one word.
  while (end > start && script.roles[end - 1] !== ROLE.quoted) {
    const next = script.roles[end] === ROLE.opens ? quotedAt(script, end) : wordAfter(script, end);
    if (!next) break;

    for (const part of next.parts) parts.push(part);
    end = next.end;
  }

  return { ...first, end };
}

function wordAfter(script: Script, end: number): Value | null {
  const { roles, text } = script;
  return roles[end - 1] === ROLE.closes && /\w/.test(text.charAt(end)) ? bareAt(script, end) : null;
}

/** A text that was cut short may end inside its quotes. */
function unclosedQuote({ roles }: Script, start: number): number {
  return roles[start] === ROLE.opens ? 1 : 0;
}

function quotedAt(script: Script, at: number): Value | null {
  const opening = textAt(OPENING, script.text, at);
  if (opening === '') return null;

  const quote = opening.replace(/^[$bfr@]/, '');
  const start = at + opening.length;
  const end = closingQuote(script.text, start, quote);
  if (end === -1) return null;

  const text = script.text.slice(start, end);
  const role = script.roles[start - 1];

  // In `grep "token=" file "x"`, the quote after the name ends a string.
  if (role === ROLE.closes && /^[\s;&|<>),+]/.test(text)) return null;

  // Where a shell would not open a quote here, words with an operator among them may be commands.
  const mayRun = role !== ROLE.opens && /\s/.test(text);
  const expands = !(role === ROLE.opens && quote === "'");
  const cut = Math.min(
    ...[mayRun ? text.search(OPERATOR) : -1, expands ? text.search(/\$\(|\$\{|`.*`/) : -1].map(
      (index) => (index === -1 ? text.length : index),
    ),
  );

  const parts = aroundOperators(script, { start, end: start + cut });

  return { start, end: end + quote.length, text, isQuoted: true, parts };
}

/** The index of the quote that matches `quote` on the same line, or -1. */
function closingQuote(text: string, start: number, quote: string): number {
  for (let index = start; index < text.length && text[index] !== '\n'; index++) {
    if (text.startsWith(quote, index)) return index;

    // To a shell `'a\'` is complete. To most other readers `'it\'s'` is.
    const isEscape = quote !== "'" || /^(?:\\|'\w)/.test(text.slice(index + 1, index + 3));
    if (text[index] === '\\' && isEscape && text[index + 1] !== '\n') index++;
  }

  return -1;
}

/**
 * A word ends at an operator. What follows with no space between is taken for the rest of the value
 * unless it could be a command, and the operator is left in sight unless quotes disarm it.
 */
function bareAt(script: Script, start: number): Value {
  const { text, roles, runsStrings } = script;
  const isInQuotes = roles[start] === ROLE.quoted;
  const pattern = isInQuotes ? BARE_IN_QUOTES : BARE;
  const first = textAt(pattern, text, start);

  let last = { start, end: start + first.length };
  const parts = [last];

  for (;;) {
    const operators = textAt(JOINING_OPERATORS, text, last.end);
    const from = last.end + operators.length;
    const word = textAt(pattern, text, from);
    const isDisarmed = isInQuotes && !runsStrings && /^[&>(]$/.test(operators);

    if (word === '' || /^[\w.-]+=(?!=)|^\//.test(word)) break;
    if (operators !== '' && !isDisarmed && mayBeCommand(word)) break;
    if ((last.end === start || /["'`]/.test(operators)) && !isSecret(word, 'possible')) break;

    last = { start: isDisarmed ? last.end : from, end: from + word.length };
    parts.push(last);
  }

  // Punctuation that ends a clause or an object is not part of the value.
  const closers = /[{[]/.test(first) ? /,$/ : /[,}\]]{1,8}$/;
  last.end -= closers.exec(text.slice(last.start, last.end))?.[0].length ?? 0;

  const value = text.slice(
    start,
    first === '' ? last.end : Math.min(last.end, start + first.length),
  );
  return { start, end: last.end, text: value, isQuoted: false, parts };
}

/** The parts of a value between live operators, up to the first that could be a command. */
function aroundOperators({ text, roles }: Script, span: Span): Span[] {
  const parts = splitSpan(span, (index) => roles[index] === ROLE.operator);

  const command = parts.findIndex(({ start, end }) => {
    const part = text.slice(start, end);
    return start > span.start && (/\s/.test(part) || mayBeCommand(part));
  });

  return command === -1 ? parts : parts.slice(0, command);
}

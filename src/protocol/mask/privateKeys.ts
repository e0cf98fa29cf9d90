import { looksLikeName } from './looks.ts';
import { FILLER } from './marks.ts';
import type { Script } from './shell.ts';
import { type Span, textAt } from './span.ts';

/** PEM, OpenSSH, PGP and PuTTY. */
const BEGIN = /BEGIN [A-Z\d ]{0,24}(?:PRIVATE|SECRET) KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/g;

/**
 * What lies between a key's lines: line breaks, escaped or not, indents, the signs of a diff or a
 * comment, the quotes of joined strings, line numbers, and headers such as `Proc-Type`.
 */
const BETWEEN =
  /(?:\n[ \t]{0,8}\d{1,6}[\t→]|\n\+|\\{1,8}[nr]|[\s"',#>*\\]|\+(?=\s)|-(?!-)|\/\/ |(?:Proc-Type|DEK-Info): \S{1,80}?(?=[\s\\])|(?:Version|Comment|Hash|Charset): [^\n\\]{0,200}){0,400}/y;

const BASE64 = /(?:[A-Za-z\d+/=\uE000]|\\\/){1,65536}/y;

const FULL_LINE = 16;

/** Each line of a private key. The line breaks stay, and so does a command between the lines. */
export function* privateKeyLines({ text }: Script): Generator<Span> {
  const begins = new RegExp(BEGIN);

  while (begins.test(text)) {
    let isAfterFullLine = false;

    for (;;) {
      const start = begins.lastIndex + textAt(BETWEEN, text, begins.lastIndex).length;
      const line = textAt(BASE64, text, start);
      const end = start + line.length;
      if (line === '' || line === 'BEGIN') break;

      // After a short last line, PGP has a checksum that begins with `=`.
      const mayBeKey = line.length >= FULL_LINE || isAfterFullLine || line.includes('=');
      if (!mayBeKey) break;

      if (!/[a-z]{3}/.test(line) || !looksLikeName(line)) yield { start, end };

      isAfterFullLine = line.length >= FULL_LINE || line.startsWith(FILLER);
      begins.lastIndex = end;
    }
  }
}

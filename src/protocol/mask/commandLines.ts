import { canFollowFlag, NEW_COMMAND, readWord, type SecretArgument } from './arguments.ts';
import { isSecret } from './looks.ts';
import { ROLE, type Script } from './shell.ts';
import { type Span, textAt } from './span.ts';
import { QUOTE, type Value, valueAt } from './values.ts';

/**
 * A line that goes on, the end of a command, or a word. Quotes only separate words here, so that a
 * command is also found inside `ssh host '…'`, in JSON text and in a list of arguments.
 */
const TOKEN = /([\\,]\r?\n|\n[ \t]*- )|([;&|\n]|\\n)|[^\s;&|<>()`"'\\,[\]]+/g;

/** From a flag to its value: in a list in JSON or YAML, or on a command line. */
const GAP = new RegExp(
  String.raw`${QUOTE},\s{0,80}|["']?\r?\n[ \t]{0,80}- |["']?(?:[ \t]|\\\r?\n){1,80}`,
  'y',
);

const OPENING = new RegExp(QUOTE, 'y');

/** Secrets that a command takes after a flag or by position. */
export function* argumentSecrets(script: Script): Generator<Span> {
  const { text, roles } = script;
  const tokens = new RegExp(TOKEN);

  // What happens within quotes, such as the `;` in a query, does not end the command around them.
  let outer = NEW_COMMAND;
  let current = NEW_COMMAND;

  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [word, continuation, ending] = match;
    if (continuation) continue;

    const isQuoted = roles[match.index] === ROLE.quoted;
    const [command, secret] = ending
      ? [NEW_COMMAND, null]
      : readWord(isQuoted ? current : outer, word);

    current = command;
    if (!isQuoted) outer = command;

    const value = secret && valueFor(script, secret, match.index, tokens.lastIndex);
    if (!value || !isSecret(value.text, secret.evidence)) continue;

    yield* value.parts;
    tokens.lastIndex = Math.max(tokens.lastIndex, value.end);
  }
}

function valueFor(script: Script, secret: SecretArgument, from: number, to: number): Value | null {
  const { text } = script;
  const { at, prefix } = secret;
  const start = at === 'next' ? to + textAt(GAP, text, to).length : from + at;
  const value = valueAt(script, start);

  if (at === 'next' && !canFollowFlag(value.text)) return null;
  if (!prefix) return value;

  const inside = start + textAt(OPENING, text, start).length;
  const skipped = textAt(prefix, text, inside).length;
  if (skipped === 0) return null;
  if (!value.isQuoted) return valueAt(script, inside + skipped);

  const parts = value.parts.map((part) => ({
    start: Math.max(part.start, inside + skipped),
    end: part.end,
  }));

  return { ...value, text: value.text.slice(skipped), parts };
}

import { textAt } from './span.ts';

/** What a POSIX shell would make of a character. */
export const ROLE = { plain: 0, operator: 1, quoted: 2, opens: 3, closes: 4 } as const;

/** A text, read once as a shell would read it. Any text may turn out to be a command. */
export interface Script {
  text: string;
  roles: Uint8Array;
  /** Some command in it may hand a quoted string to another shell. */
  runsStrings: boolean;
  /** Variables whose value is run, as in `$TOOL --force` or `eval "$STEP"`. */
  runVariables: ReadonlySet<string>;
}

export const OPERATOR = /[;&|<>()`\n]/;

const RUNNER =
  /(?<![\w.-])(?:eval|ssh|su|watch|trap|alias|system|(?:ba|da|z|k)?sh|pwsh|-[a-z]?c)(?![\w.-])/;

const RUN_VARIABLE =
  /(?:^|[;&|(`\n]|\b(?:eval|exec|source|sudo|then|do|sh(?: -\w{1,3})?) )[ \t]{0,40}"?\$\{?(\w+)\b(?! ?=)/g;

const HEREDOC = /<<-?[ \t]{0,8}["'\\]?\w+/y;
const REST_OF_LINE = /[^\n]*/y;

export function readScript(text: string): Script {
  return {
    text,
    roles: rolesOf(text),
    runsStrings: RUNNER.test(text),
    runVariables: new Set(Array.from(text.matchAll(RUN_VARIABLE), (match) => match[1] ?? '')),
  };
}

function rolesOf(text: string): Uint8Array {
  const roles = new Uint8Array(text.length);
  /** The quotes and substitutions that are open, innermost last. */
  const open: string[] = [];
  let delimiter = '';
  let wordStart = 0;

  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    const within = open.at(-1);
    const isQuoted = within === "'" || within === "$'" || within === '"';

    if (isQuoted) roles[index] = ROLE.quoted;

    if (character === '\\' && within !== "'") {
      roles[++index] = isQuoted ? ROLE.quoted : ROLE.plain;
    } else if (isQuoted && character === within.at(-1)) {
      roles[index] = ROLE.closes;
      open.pop();
    } else if (isQuoted && within !== '"') {
      // Nothing else is special between single quotes.
    } else if (character === '`') {
      roles[index] = ROLE.operator;
      if (within === '`') open.pop();
      else open.push('`');
    } else if (text.startsWith('$(', index)) {
      roles.fill(ROLE.operator, index, ++index + 1);
      open.push('(');
    } else if (isQuoted) {
      // Nor between double quotes.
    } else if (character === '"' || character === "'") {
      roles[index] = ROLE.opens;
      open.push(character === "'" && text[index - 1] === '$' ? "$'" : character);
    } else if (character === '#' && index === wordStart) {
      index += textAt(REST_OF_LINE, text, index).length - 1;
    } else if (character === ' ' || character === '\t') {
      wordStart = index + 1;
    } else if (OPERATOR.test(character)) {
      roles[index] = ROLE.operator;
      wordStart = index + 1;

      if (character === '(') open.push('(');
      if (character === ')' && within === '(') open.pop();

      if (character === '<' && text[index - 1] !== '<') {
        delimiter ||= textAt(HEREDOC, text, index).replace(/^\W+/, '');
      } else if (character === '\n' && delimiter) {
        index = endOfHeredoc(text, index, delimiter);
        delimiter = '';
      }
    }
  }

  return roles;
}

/** The last index of a here-document. A quote in it opens nothing for the commands that follow. */
function endOfHeredoc(text: string, lineBreak: number, delimiter: string): number {
  let end = lineBreak;

  while (end < text.length) {
    const line = textAt(REST_OF_LINE, text, end + 1);

    end += line.length + 1;
    if (line.trim() === delimiter) break;
  }

  return end - 1;
}

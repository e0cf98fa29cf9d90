/** Stands where a secret was. The page marks it, so that nobody takes it for the real text. */
export const MASK = '‹masked›';

/*
 * People approve commands by reading them, so hiding too much is as dangerous as hiding too little.
 * Only runs of token characters are ever masked. They hold no space, quote or shell operator, and
 * do not begin like a path or an option. Where a run could be a word of the command, it is masked
 * only if it also looks generated.
 */
const RUN = String.raw`\w[\w.~+/=%-]`;

const SECRET_WORD =
  'token|secret|passw(?:or)?d|passcode|(?:api|access|private|secret)[_-]?key|credentials?';

const SECRET_NAME = new RegExp(
  `(?:${SECRET_WORD}|^authorization|^(?:set-)?cookie|jwt|jwtSession|_auth)$`,
  'i',
);

/** A quote, as it stands in JSON text that is nested up to three deep. */
const QUOTE = String.raw`\\{0,7}["']`;

/** Tokens that announce themselves, at the start of a word or after an escaped line break. */
const KNOWN_TOKEN = new RegExp(
  String.raw`(?<=^|[^\w-]|\\[nrt])(?:${[
    String.raw`eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*`,
    String.raw`(?:gh[pousr]|github_pat|[sr]k_(?:live|test))_\w{16,}`,
    'npm_[A-Za-z0-9]{30,}',
    String.raw`(?:sk|glpat|xox[abprs])-[\w-]{16,}`,
    '(?:AKIA|ASIA)[0-9A-Z]{16}',
    String.raw`AIza[\w-]{35}`,
    'nsec1[a-z0-9]{20,}',
  ].join('|')})`,
  'g',
);

/**
 * A value that is given to a secret's name. No space may follow `=`: in a shell, the word after
 * `TOKEN= ` is a command.
 */
const ASSIGNED_VALUE = new RegExp(
  `((?:${SECRET_WORD})(?:=(?:${QUOTE})?|(?:${QUOTE})? ?[:=] {0,4}${QUOTE}))(${RUN}{5,})`,
  'gi',
);

/** A value that merely follows a secret's name, as the next word of a command might. */
const FOLLOWING_VALUE = new RegExp(
  `((?:bearer|authorization: (?:basic|token)|(?:${SECRET_WORD}):|--[a-z-]{0,20}(?:${SECRET_WORD})) {1,4}|(?:${SECRET_WORD}):)(${RUN}{5,})`,
  'gi',
);

const URL_PASSWORD = /(:\/\/[\w.%-]{0,64}:)[\w.~+=%-]{1,256}(?=@)/g;

const PRIVATE_KEY = /(PRIVATE KEY-----)((?:(?:\r?\n|(?:\\r)?\\n)[A-Za-z0-9+/=]+)+)/g;
const PRIVATE_KEY_LINE = /(\n|\\n)([A-Za-z0-9+/=]{16,})/g;

/** A quick test that spares ordinary text the patterns above. */
const HINT =
  /token|secret|passw|passcode|key|credential|bearer|basic |eyJ|gh[pousr]_|_pat_|npm_|k_(?:live|test)|sk-|glpat|xox|A[KS]IA|AIza|nsec1|@/i;

/**
 * The same for the text of a whole JSON message, and the field names in it. It passes over
 * `"containsSecrets":false`, and takes any escape by code point as a possible disguise.
 */
const JSON_HINT =
  /token|secret(?!s\\*": ?false)|passw|passcode|key|credential|bearer|authorization|cookie|jwt(?:\\*"\s*:|session)|_auth|eyJ|gh[pousr]_|_pat_|npm_|k_(?:live|test)|(?<!ta)sk-|glpat|xox|A[KS]IA|AIza|nsec1|@|\\u/i;

const WHOLE_RUN = new RegExp(`${RUN}{3,}`, 'g');

export function maskText(text: string): string {
  if (!HINT.test(text)) return text;

  // A shell can run what a variable holds, as in `TOKEN=reboot; $TOKEN`.
  const expands = /[$`]/.test(text);

  return text
    .replace(PRIVATE_KEY, (_, header: string, lines: string) => header + maskKeyLines(lines))
    .replace(KNOWN_TOKEN, (token) => (/^sk-[a-z-]*$/.test(token) ? token : MASK))
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(ASSIGNED_VALUE, (_, name: string, run: string) => name + maskRun(run, expands))
    .replace(FOLLOWING_VALUE, (_, name: string, run: string) => name + maskRun(run, true));
}

/** False only if `maskJson` would change nothing. One scan, so that most messages need no copy. */
export function mayHoldSecret(json: string): boolean {
  return JSON_HINT.test(json);
}

/** Deeper than any real payload, and far short of the stack's limit. */
export const MAX_JSON_DEPTH = 64;

/**
 * A copy of parsed JSON with its secrets masked. Fields named in `spare` are copied as they are.
 * Throws a RangeError past `MAX_JSON_DEPTH`.
 */
export function maskJson(value: unknown, spare: ReadonlySet<string> = new Set()): unknown {
  function mask(node: unknown, depth: number, name: string): unknown {
    if (typeof node === 'string') return maskField(name, node);
    if (typeof node !== 'object' || node === null) return node;
    if (depth >= MAX_JSON_DEPTH) throw new RangeError(`nested more than ${MAX_JSON_DEPTH} deep`);
    if (Array.isArray(node)) return node.map((element) => mask(element, depth + 1, name));

    return Object.fromEntries(
      Object.entries(node).map(([key, field]) => [
        maskText(key),
        spare.has(key) ? field : mask(field, depth + 1, key),
      ]),
    );
  }

  return mask(value, 0, '');
}

function maskField(name: string, text: string): string {
  if (!SECRET_NAME.test(name)) return maskText(text);

  // Several words are a passphrase under one name, and may be a command under any other.
  const mayBeCommand = /\s/.test(text) && !/pass/i.test(name);

  return text
    .split(MASK)
    .map((part) => part.replace(WHOLE_RUN, (run) => maskRun(run, mayBeCommand)))
    .join(MASK);
}

function maskRun(run: string, mayBeWord: boolean): string {
  // No token holds `..`, and a path that climbs changes what a URL or a command acts on.
  const climb = run.indexOf('..');
  const token = climb === -1 ? run : run.slice(0, climb);

  return mayBeWord && !looksGenerated(token) ? run : MASK + run.slice(token.length);
}

function maskKeyLines(lines: string): string {
  return lines.replace(PRIVATE_KEY_LINE, (whole, lineBreak: string, line: string) =>
    looksGenerated(line) ? lineBreak + MASK : whole,
  );
}

/** Commands, scripts and paths are nearly always words in lower case. */
function looksGenerated(run: string): boolean {
  return /\d|.[A-Z]/.test(run);
}

/** Stands where a secret was. The page marks it, so that nobody takes it for the real text. */
export const MASK = '‹masked›';

/**
 * Only runs of these characters are ever masked. They hold no space, quote or shell operator, and
 * do not begin like a path or an option, so a mask cannot hide a step of a command.
 */
const RUN = String.raw`\w[\w.~+/=%-]`;

const SECRET_WORD =
  'token|secret|passw(?:or)?d|passcode|(?:api|access|private)[_-]?key|credentials?';
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD}|^authorization|^cookie|jwt|_auth)$`, 'i');

/** Tokens that announce themselves. */
const KNOWN_TOKEN = new RegExp(
  [
    String.raw`eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*`,
    String.raw`(?:gh[pousr]|github_pat|npm|[sr]k_(?:live|test))_\w{16,}`,
    String.raw`(?:sk|glpat|xox[abprs])-[\w-]{16,}`,
    '(?:AKIA|ASIA)[0-9A-Z]{16}',
    String.raw`AIza[\w-]{35}`,
    'nsec1[a-z0-9]{20,}',
  ]
    .map((pattern) => String.raw`(?<![\w-])${pattern}`)
    .join('|'),
  'g',
);

/**
 * Values that their surroundings mark as secret. No space may follow `=`: in a shell, the word
 * after `TOKEN= ` is a command.
 */
const LABELLED_VALUE = new RegExp(
  [
    `(\\b(?:bearer|authorization: basic) {1,4})${RUN}{7,}`,
    `((?:${SECRET_WORD})(?:\\\\{0,7}["'])?(?:=|: {0,4})(?:\\\\{0,7}["'])?)${RUN}{5,}`,
    `(--(?:${SECRET_WORD}) )${RUN}{7,}`,
    `(://[\\w.%-]{1,64}:)[\\w.~+=%-]{1,256}(?=@)`,
  ].join('|'),
  'gi',
);

const PRIVATE_KEY = /(PRIVATE KEY-----)((?:(?:\r?\n|\\n)[A-Za-z0-9+/=]{16,})+)/g;

/** A quick test that spares ordinary text the patterns above. */
const HINT =
  /token|secret|passw|passcode|key|credential|bearer|basic |eyJ|gh[pousr]_|_pat_|npm_|k_(?:live|test)|sk-|glpat|xox|A[KS]IA|AIza|nsec1|@/i;

const WHOLE_RUN = new RegExp(`${RUN}{3,}`, 'g');

export function maskText(text: string): string {
  if (!HINT.test(text)) return text;

  return text
    .replace(PRIVATE_KEY, `$1\n${MASK}`)
    .replace(KNOWN_TOKEN, MASK)
    .replace(LABELLED_VALUE, `$1$2$3$4${MASK}`);
}

/** Deeper than any real payload, and far short of the stack's limit. */
export const MAX_JSON_DEPTH = 64;

/**
 * A copy of parsed JSON with its secrets masked. Fields named in `spare` are copied as they are.
 * Throws a RangeError past `MAX_JSON_DEPTH`.
 */
export function maskJson(value: unknown, spare: ReadonlySet<string> = new Set()): unknown {
  function mask(node: unknown, depth: number, secret: boolean): unknown {
    if (typeof node === 'string') return secret ? maskRuns(node) : maskText(node);
    if (typeof node !== 'object' || node === null) return node;
    if (depth >= MAX_JSON_DEPTH) throw new RangeError(`nested more than ${MAX_JSON_DEPTH} deep`);
    if (Array.isArray(node)) return node.map((element) => mask(element, depth + 1, secret));

    return Object.fromEntries(
      Object.entries(node).map(([name, field]) => [
        maskText(name),
        spare.has(name) ? field : mask(field, depth + 1, SECRET_NAME.test(name)),
      ]),
    );
  }

  return mask(value, 0, false);
}

function maskRuns(text: string): string {
  return text
    .split(MASK)
    .map((part) => part.replace(WHOLE_RUN, MASK))
    .join(MASK);
}

/**
 * As `HINT`, for the text of a whole JSON message and the field names in it. It passes over
 * `"containsSecrets":false`, and takes any escape by code point as a possible disguise.
 */
const JSON_HINT =
  /token|secret(?!s\\*": ?false)|passw|passcode|key|credential|bearer|basic |authorization|cookie|jwt\\*" *:|_auth|eyJ|gh[pousr]_|_pat_|npm_|k_(?:live|test)|(?<!ta)sk-|glpat|xox|A[KS]IA|AIza|nsec1|@|\\u/i;

/** False only if `maskJson` would change nothing. One scan, so that most messages need no copy. */
export function mayHoldSecret(json: string): boolean {
  return JSON_HINT.test(json);
}

import { isSecret, looksLikeName, namesSecret } from './looks.ts';
import {
  type Evidence,
  evidenceInQuery,
  evidenceOf,
  isEnvironmentName,
  NAME_STEMS,
} from './names.ts';
import type { Script } from './shell.ts';
import { type Span, textAt } from './span.ts';
import { QUOTE, type Value, valueAt } from './values.ts';

/** A name, or an escaped line break, which must not be taken for a name's first letter. */
const NAME = /\\[nrt]|\w[\w.-]*/g;
const MAY_NAME_SECRET = new RegExp(`${NAME_STEMS}|secret|auth|jwt|sig|code|session`, 'i');

const CLOSE = `(?:${QUOTE})?`;
const SPACE = '[ \\t]{0,40}';

/** The ways in which a name is tied to its value. The first that fits is taken. */
const NOTATIONS = Object.entries({
  /** `name: DB_PASSWORD` and `value: …` in YAML, JSON, XML or HCL. */
  label: String.raw`${CLOSE}(?:[\s,;{+-]|\\n){1,80}${CLOSE}(?:\w{0,12}[vV]alue|default)${CLOSE}${SPACE}[:=]${SPACE}`,
  /** A YAML block, or a shell's default for a variable. */
  block: String.raw`: [|>][+-]?\r?\n[ +-]{1,80}(?=\S+(?:\r?\n|$))|:-`,
  typed: ': (?:str|string|String|&str) = ',
  /** Python's `auth=('user', 'password')`, and SQL's `PASSWORD FOR user = `. */
  second: String.raw`(?<=auth)=\w{0,20}\([^,()\n]{1,80}, ?(?=${QUOTE})| FOR \S{1,80} = `,
  equals: String.raw`${CLOSE}\]?${SPACE}(?:=>|[:?!=]?={1,2})${SPACE}`,
  colon: String.raw`${CLOSE}(?:\*\*)? ?:(?![:/])(?:\*\*(?= ))?${SPACE}`,
  element: String.raw`(?: [\w:]{1,40}="[^"<>\n]{0,80}"){0,4}>(?:<!\[CDATA\[)?`,
  call: String.raw`\((?=${QUOTE})`,
  pair: `${QUOTE}, ?(?=${QUOTE})`,
  prose: String.raw`(?: (?:for|of) [\w.@ -]{1,40}?)? (?:is|was|to)(?: now)?:? | for [\w.@ -]{1,40}: `,
  space: String.raw`[ \t]{1,40}`,
}).map(([notation, source]) => ({ notation, pattern: new RegExp(source, 'y') }));

const SCHEME = /(?:bearer|basic|token|digest|negotiate|apikey|bot|ssws) +/iy;
const COOKIE_NAME = /(?:; ?)?(?!(?:path|domain|expires|max-age|samesite)=)[\w.-]{1,80}=/iy;

/** More words of a passphrase, where nothing on the line looks like code or a comment. */
const MORE_WORDS = /(?: [\p{L}\d!?.@%^*_-]{1,40}){1,12}(?=\r?\n|$)/uy;

const IDENTIFIER_PATH = /[a-z_$][\w$]{0,80}(?:\??\.[\w$#]{1,80}){0,8}/iy;

/** A word this long is read once, however many names it holds. */
const LONG_WORD = 256;

interface Assignment {
  name: string;
  notation: string;
  /** The text that ties the name to the value. */
  tie: string;
  /** The end of what stands before the name on its line. */
  before: string;
}

/** A YAML list's item whose value comes before its name. */
const VALUE_THEN_NAME = /(- value: )[^\n]{1,4096}\n[ +-]{1,80}name: ["']?([\w.-]+)/g;

/** Values that are given to a secret's name, in any of the usual notations. */
export function* assignedSecrets(script: Script): Generator<Span> {
  const { text } = script;
  const names = new RegExp(NAME);

  for (let match = names.exec(text); match; match = names.exec(text)) {
    const [name] = match;
    if (!MAY_NAME_SECRET.test(name) || script.runVariables.has(name)) continue;

    const assignment = assignmentAt(text, name, match.index);
    const evidence = assignment && evidenceFor(assignment);
    if (!assignment || !evidence) continue;

    const start = names.lastIndex + assignment.tie.length;
    const values = valuesAt(script, name, start);

    for (const value of values) {
      const isFound = holdsSecret(text, assignment, value, evidence);

      if (isFound) yield* withMoreWords(text, assignment, value, evidence);
      if (isFound || (!value.isQuoted && value.end - start > LONG_WORD)) {
        names.lastIndex = value.end;
      }
    }
  }

  for (const { 1: head = '', 2: name = '', index } of text.matchAll(VALUE_THEN_NAME)) {
    const evidence = evidenceOf(name);
    const value = valueAt(script, index + head.length);

    if (evidence && isSecret(value.text, evidence)) yield* value.parts;
  }
}

function assignmentAt(text: string, name: string, index: number): Assignment | null {
  const before = text.slice(Math.max(0, index - 80), index).replace(/^.*(?:\n|\\n)/s, '');

  for (const { notation, pattern } of NOTATIONS) {
    const tie = textAt(pattern, text, index + name.length);
    if (tie !== '') return { name, notation, tie, before };
  }

  return null;
}

function startsLine({ before }: Assignment): boolean {
  return /^[\s+-]*$/.test(before);
}

/** What the name says, weakened where the notation could as well be a sentence or a command. */
function evidenceFor(assignment: Assignment): Evidence | null {
  const { name, notation, tie, before } = assignment;
  if (before.endsWith('$') && notation !== 'equals') return null;

  const named = /[?&]$|&amp;$/.test(before) ? evidenceInQuery(name) : evidenceOf(name);
  const isSpoken = notation === 'prose' || notation === 'space';

  if (isSpoken && /^key$/i.test(name) && /(?:api|access|secret) $/i.test(before)) return 'possible';
  if (named === null) return null;

  const weakened = named === 'possible' ? named : 'likely';

  switch (notation) {
    case 'equals':
      // In a shell, the word after `TOKEN= ` is a command.
      if (/^=\s/.test(tie)) return 'possible';
      return before.endsWith('/') ? weakened : named;
    case 'call':
      return /(?:^|\.)(?:set|with)[A-Z_]/.test(name) ? named : null;
    case 'second':
      return 'password';
    case 'colon':
      // With no space, it may be an image's tag, a refspec or a script's name.
      return /["']/.test(tie) || (tie !== ':' && !/\w $/.test(before)) ? named : weakened;
    case 'element':
      return before.endsWith('<') ? named : null;
    case 'pair':
      return /\(\\*["']$/.test(before) && isEnvironmentName(name) ? named : weakened;
    case 'prose':
      return named === 'password' || named === 'token' ? weakened : 'possible';
    case 'space':
      return evidenceAfterSpace(assignment, named);
    default:
      return named;
  }
}

function evidenceAfterSpace({ name, before }: Assignment, named: Evidence): Evidence | null {
  // Flags are read with their command. `secret` and `passwd` are followed by names.
  if (/(?:^|\s)--?$|\/$/.test(before) || /^(?:secrets?|passwd|credentials?)$/i.test(name)) {
    return null;
  }

  const isSetting = /(?:(?:configure|config) set|^ENV|setenv|setx|\blogin \S+) $/.test(before);
  if (isSetting || /^(?:requirepass|masterauth)$/.test(name)) return named;

  return named === 'password' || /^bearer$/i.test(name) ? 'likely' : 'possible';
}

/** One value, or each of a cookie header's. The scheme before a credential is not secret. */
function valuesAt(script: Script, name: string, start: number): Value[] {
  const { text } = script;
  const inside = start + (/["']/.test(text.charAt(start)) ? 1 : 0);
  const scheme = textAt(SCHEME, text, inside);
  if (scheme !== '') return [valueAt(script, inside + scheme.length)];

  const cookies: Value[] = [];

  for (let index = inside; /cookie$/i.test(name); ) {
    const cookie = textAt(COOKIE_NAME, text, index);
    if (cookie === '') break;

    const value = valueAt(script, index + cookie.length);
    cookies.push(value);
    index = value.end;
  }

  return cookies.length > 0 ? cookies : [valueAt(script, start)];
}

function holdsSecret(text: string, given: Assignment, value: Value, evidence: Evidence): boolean {
  if (value.isQuoted) {
    // Quotes after `password` settle that it is no sentence, as in SQL's `PASSWORD 'word'`.
    const isStated = given.notation !== 'pair' && /^password$/i.test(given.name);
    return isSecret(value.text, isStated ? 'password' : evidence);
  }

  // As in a commit message: "password: require twelve characters".
  const goesOn = /^ [a-z]+ [a-z]/.test(text.slice(value.end, value.end + 40));
  if (given.notation === 'colon' && !startsLine(given) && goesOn)
    return isSecret(value.text, 'likely');

  const isSentence =
    given.notation === 'prose' || given.notation === 'space' || evidence === 'likely';
  const word = isSentence ? value.text.replace(/[.:?!]$/, '') : value.text;

  return isSecret(word, evidence) && !isCode(text, given, value);
}

/** Whether an unquoted value is an expression, as in `Api(token=viewer_token)`. */
function isCode(text: string, { name, tie, before }: Assignment, value: Value): boolean {
  if (/\b(?:const|let|var|type) $/.test(before) && / =/.test(tie)) return text[value.start] !== '`';
  if (tie === '=' && (isEnvironmentName(name) || /[-?&;]$/.test(before))) return false;

  const path = textAt(IDENTIFIER_PATH, text, value.start);
  const next = text.charAt(value.start + path.length);

  if (path === '') return false;
  if (tie.includes('==')) return true;
  if (/[([]/.test(next)) {
    const inside = textAt(/\w{1,80}/y, text, value.start + path.length + 1);
    return !/\d/.test(path) && !isSecret(inside, 'possible');
  }

  if (path !== value.text.replace(/!$/, '')) return false;
  if (/^(?:process\.env|os|var|local|self|this|config|settings)\.|\?\./.test(path)) return true;

  const isArgument = /[,)]/.test(next) && /[({,]\s*$|^\s+$/.test(before) && looksLikeName(path);
  const isVariable = namesSecret(path) && (path.includes('.') || !isEnvironmentName(name));

  return isArgument || isVariable || (tie.includes(' =') && abbreviates(path, name));
}

/** As in `token = tok` and `apiKey = key`. In `admin_password = admin`, the value may be the password. */
function abbreviates(variable: string, name: string): boolean {
  const lastWord = /[A-Z]?[a-z]+$/.exec(name.slice(-40))?.[0] ?? '';
  return lastWord.toLowerCase().startsWith(variable);
}

/** On a line of YAML or an ini file, a password runs to the line's end. */
function withMoreWords(text: string, given: Assignment, value: Value, evidence: Evidence): Span[] {
  const isLine = given.notation === 'label' || (startsLine(given) && /^(?:: | +=)/.test(given.tie));
  if (value.isQuoted || evidence !== 'password' || !isLine) return value.parts;

  const end = value.end + textAt(MORE_WORDS, text, value.end).length;
  return [...value.parts, { start: value.end, end }];
}

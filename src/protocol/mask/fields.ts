import { type Fields, isFields } from '../json.ts';
import { canFollowFlag, NEW_COMMAND, readWord, type SecretArgument } from './arguments.ts';
import { isSecret } from './looks.ts';
import { withMasksFilled } from './marks.ts';
import { type Evidence, evidenceOf, isDescription } from './names.ts';
import { textAt } from './span.ts';

/** What a value's place in a JSON document says about it. */
export type Place = Omit<SecretArgument, 'at'> & {
  at?: number;
  /** Everything inside is secret, whatever its name. */
  isSecretData?: boolean;
};

const LABEL = /^(?:\w*name|\w*key|label|id|header|variable|field)$/i;
const VALUE = /^(?:\w*value|val|default|data)$/i;

const SCHEME = /(?:bearer|basic|token) +/iy;

/** A step that is filed under a name such as `fetch_token`, or a key, which is masked by line. */
const IS_NOT_ONE_VALUE = /^[a-z./][\w./-]* .*?(?:\| |&& |; |\$\()|^[a-z]+ --?[a-z]|PRIVATE KEY/;

/** Gives the place of each field of `object`, which itself stands in `outer`. */
export function fieldPlaces(object: Fields, outer: Place | null): (name: string) => Place | null {
  const labelled = Object.entries(object)
    .map(([name, label]) =>
      LABEL.test(name) && typeof label === 'string' ? evidenceOf(label) : null,
    )
    .find((evidence) => evidence !== null);

  function evidenceFor(name: string): Evidence | null | undefined {
    if (outer?.isSecretData) return outer.evidence;
    if (VALUE.test(name) && labelled) return labelled;
    if (!outer || isDescription(name)) return evidenceOf(name);

    const inherits = outer.evidence === 'password' || outer.evidence === 'possible';
    return evidenceOf(name) ?? (inherits || VALUE.test(name) ? outer.evidence : 'likely');
  }

  return (name) => {
    if (object.kind === 'Secret' && /^(?:data|stringData)$/.test(name)) {
      return { evidence: 'password', isSecretData: true };
    }

    const evidence = evidenceFor(name);
    return evidence ? { evidence } : null;
  };
}

/** The place of each element, where a list may be a command's arguments or a name and its value. */
export function elementPlaces(
  list: unknown[],
  outer: Place | null,
  owner: unknown,
): (Place | null)[] {
  const places = list.map(() => outer);
  const [first] = list;
  const named = list.length === 2 && typeof first === 'string' && /^\w[\w-]*$/.test(first);
  const evidence = named && !/^secrets?$/.test(first) ? evidenceOf(first) : null;

  if (evidence) places[1] = { evidence: evidence === 'possible' ? evidence : 'likely' };

  let command = NEW_COMMAND;
  for (const word of programOf(owner)) [command] = readWord(command, word);

  for (const [index, word] of list.entries()) {
    if (typeof word !== 'string') continue;

    const [next, byFlag] = readWord(command, word);
    const secret = byFlag ?? setting(withMasksFilled(word), list);
    command = next;
    if (!secret) continue;

    const { at, ...place } = secret;
    const following = list[index + 1];

    if (at !== 'next') places[index] = { ...place, at };
    else if (typeof following !== 'string' || canFollowFlag(following)) places[index + 1] = place;
  }

  return places;
}

/** An element such as `--password=…` or `DB_PASSWORD=…`, unless a shell is given it to run. */
function setting(word: string, [program, flag]: unknown[]): SecretArgument | null {
  const [head, name = ''] = /^(--[\w.-]+|[A-Z][A-Z\d_]*)=/.exec(word) ?? [];
  const evidence = evidenceOf(name);
  const mayRun =
    [program, flag].some((earlier) => earlier === '-c' || earlier === '-lc') ||
    /^\S+ [./a-zA-Z]|(?:[;|]|&&) ?[a-z./]+(?:$| [-/])/.test(word);

  return head && evidence && (head.startsWith('-') || !mayRun)
    ? { at: head.length, evidence }
    : null;
}

/** As in `{ command: 'mysql', args: […] }`. */
function programOf(owner: unknown): string[] {
  const program = isFields(owner) ? (owner.command ?? owner.cmd ?? owner.program) : undefined;
  const [name] = Array.isArray(program) ? program : [program];

  return typeof name === 'string' && name.length < 200 ? [name] : [];
}

/** The offset from which a text in this place is one secret, or -1. */
export function secretFrom(text: string, { evidence, at = 0, prefix }: Place): number {
  const skipped = textAt(prefix ?? SCHEME, text, at).length;
  if ((prefix && skipped === 0) || IS_NOT_ONE_VALUE.test(text)) return -1;

  return isSecret(text.slice(at + skipped), evidence) ? at + skipped : -1;
}

import { FILLER } from './marks.ts';
import { type Evidence, evidenceOf } from './names.ts';

/** Enough of a value to judge it by. */
const SAMPLE_LENGTH = 256;

/** `prod`, `ext4`, `EU`, `getToken`, `2026`, `k8s`. */
const WORD = /^(?:(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*|[A-Z]+)\d{0,5}|\d{0,8}|[a-z\d]{1,4})$/;

/** `$VAR`, `${VAR}`, `$(command)`, `%VAR%`, `{{ template }}`, `<placeholder>`, `****`. */
const REFERENCE =
  /^(?:\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+)?$|[$#%]\{|\$\(|%\w+%$|%s$|\{\{|\{[a-z_.]*\}$|<[\w -]+>$|[*.…•]+$|x{3,}$|(?:op|vault):\/\/|arn:|!(?:Ref|Sub|vault|secret)$)/;

/** Switches, types and the first words of expressions. */
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|string|str|number|int|bool|boolean|bytes|uint8array|any|unknown|await|new|async|function|typeof|not|read|write|include|inherit|[=|>[\]{}-]{1,2})$/i;

const PATH = /^(?:~|\.{1,2}|\$\w+|[A-Z]:)?[/\\]|\.(?:sh|py|js|json|ya?ml|txt|pem|key|env|p12)$/;

/** Words joined as people join them in names and paths, or one word with no digit. */
export function looksLikeName(value: string): boolean {
  const words = value.slice(0, SAMPLE_LENGTH).split(/[-_./\\:@~ ]|=(?=\w)/);

  if (words.length === 1 && /\d/.test(value)) return /^\d{1,8}$/.test(value);
  return words.every((word) => word.length <= 24 && WORD.test(word));
}

function looksLikePath(value: string): boolean {
  return PATH.test(value) && looksLikeName(value.replace(/^\$/, ''));
}

/** `viewer_token`, `config.password`: where a secret is kept, and not the secret. */
export function namesSecret(value: string): boolean {
  return !/\d/.test(value) && looksLikeName(value) && evidenceOf(value) !== null;
}

export function isSecret(value: string, evidence: Evidence): boolean {
  if (value === '' || REFERENCE.test(value) || KEYWORD.test(value)) return false;
  if (looksLikePath(value)) return false;

  if (evidence === 'password') return true;
  if (evidence === 'token') return value.length > 2 && !/^\d{1,5}$/.test(value);

  // A mask is no sign that what stands beside it, such as `user:`, is secret too.
  if (looksLikeName(value.replaceAll(FILLER, '')) || /\s/.test(value)) return false;

  return evidence === 'likely' ? value.length >= 7 : value.length >= 10 && /\d/.test(value);
}

/** Whether what follows an operator could be a command, a file or another setting. */
export function mayBeCommand(word: string): boolean {
  if (/^(?:[a-z]+\d{0,3}$|[$#{[]|[\w.-]+=(?!=|$))/.test(word)) return true;
  return /\D/.test(word) && looksLikeName(word);
}

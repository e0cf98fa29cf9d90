/**
 * How strongly its surroundings say that a value is secret. The weaker the evidence, the more the
 * value itself must look like one: see `isSecret`.
 */
export type Evidence = 'password' | 'token' | 'likely' | 'possible';

/** For the quick scans that come before `evidenceOf`: part of each name below. Each scan adds the rest. */
export const NAME_STEMS =
  'pass|pw|psk|pin(?![a-z])|kennwort|wachtwoord|senha|contrasena|token|key|cred|cookie|bearer';

/** Each pattern is tested against a name's words, in lower case and joined by `_`. */
const PASSWORD =
  /(?:pass_?(?:word|wd|phrase|code)|_(?:pass|pw)|pwd|(?:db|ssh|pg|root|admin|require|store|key)pass|psk|masterauth)$/;

const PASSWORD_IN_OTHER_LANGUAGES =
  /(?:^|_)(?:passwort|kennwort|wachtwoord|mot_de_passe|senha|contrasena)$/;

/** Most other pins are those of a circuit or a version. */
const PIN = /(?:^|_)(?:sim|card|user|so|admin|hsm|pkcs11|token|yubikey)_pin$/;

const TOKEN =
  /(?:token|(?:api|access|secret|private|account|app|master|admin|encryption|signing|license|auth|client|subscription|shared|service|hmac|aes)_?key(?:_base|_data)?|(?:client|jwt|api|app|session|webhook|signing|consumer|shared|cookie|auth|key)_?secret|secret_(?:string|value)|^(?:http_|proxy_)?authorization|^(?:set_)?cookie|jwt|jwt_session|_auth)$/;

/** These as often hold the name of a secret, or of a way to sign in. */
const SECRET_OR_NAME = /(?:secrets?|credentials?|creds|passwords|^auth|^pass|^pw|^bearer)$/;

const HOLDS_SECRET_WORD = /(?:^|_)(?:password|passwd|secret|tokens?|(?:api|access)_?keys?)(?:_|$)/;

/** A name that ends so says something about a secret, and does not hold it. */
const DESCRIPTION =
  /(?:^|_)(?:names?|ids?|ref|arn|file|path|dir|url|uri|host|type|kind|env|var|user|username|version|label|namespace|hash|sha256|digest|address)$/;

/** Switches, limits, cursors and references. */
const NOT_A_SECRET =
  /^(?:skip|no|use|max|min|num|has|is|ask|show|prompt|contains|existing)_|(?:pull_secrets?|(?:page|next|continuation|cancellation|idempotency)_token|(?:public|cache|primary|partition|sort|idempotency)_key|^old_?pwd|(?:first|second|single|multi|render)_pass)$/;

const QUERY_SECRET = /^(?:key|sig|(?:x_\w+_)?signature|code|session|sessionid)$/;

function wordsOf(name: string): string {
  return name
    .slice(-100)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_?\d{0,2}_?$/g, '');
}

export function isEnvironmentName(name: string): boolean {
  return /^[A-Z][A-Z\d_]*$/.test(name);
}

/** What the name of a variable, field, header or flag says of its value. */
export function evidenceOf(name: string): Evidence | null {
  const words = wordsOf(name);

  if (NOT_A_SECRET.test(words)) return null;
  if (name === 'PIN' || PIN.test(words)) return 'password';
  if (PASSWORD.test(words) || PASSWORD_IN_OTHER_LANGUAGES.test(words)) return 'password';
  if (TOKEN.test(words) || name.endsWith('_auth')) return 'token';

  if (isEnvironmentName(name)) {
    if (/secret$|^pass$/.test(words)) return 'token';
    if (words.endsWith('_key')) return 'likely';
  }

  if (SECRET_OR_NAME.test(words)) return 'likely';
  if (!HOLDS_SECRET_WORD.test(words) || DESCRIPTION.test(words)) return null;

  return isEnvironmentName(name) ? 'likely' : 'possible';
}

/** In a URL's query, a few more names hold secrets. */
export function evidenceInQuery(name: string): Evidence | null {
  return evidenceOf(name) ?? (QUERY_SECRET.test(wordsOf(name)) ? 'likely' : null);
}

/** Whether a field inside a group of secrets, such as `secrets.db.name`, only describes one. */
export function isDescription(name: string): boolean {
  const words = wordsOf(name);
  return words === 'key' || DESCRIPTION.test(words);
}

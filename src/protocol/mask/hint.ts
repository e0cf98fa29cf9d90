import { PROGRAM_HINT } from './arguments.ts';
import { NAME_STEMS } from './names.ts';
import { TOKEN_PREFIX } from './vendorTokens.ts';

/** The exceptions are in every bus envelope: `"authContext":"jwt","containsSecrets":false`. */
const NAME_HINT = String.raw`${NAME_STEMS}|secret(?!s\\*": ?false)|auth(?!context)|jwt(?!\\*"[,}])|identified|(?:sig|signature|code|session|sessionid)=`;

/** An escape by code point could disguise any of the others. */
const OTHER_HINT = String.raw`@|sudo -S|--stdin|hook|telegram|private-lines|\\u`;

const HINT = new RegExp(`${NAME_HINT}|${PROGRAM_HINT}|${OTHER_HINT}`, 'i');
const TOKEN_HINT = new RegExp(TOKEN_PREFIX);

/**
 * False only if masking would change nothing in this text, or in the JSON that it spells. It is a
 * quick scan, so that most messages are neither read closely nor copied.
 */
export function mayHoldSecret(json: string): boolean {
  return HINT.test(json) || TOKEN_HINT.test(json);
}

/** Public keys as people type, paste and save them. */

import { decodeKey, withoutDid } from './crypto/wire.ts';
import type { Signer } from './refusal.ts';
import type { Trust } from './verify.ts';

export type KeyRole = Signer['role'];

/** Where Chio's command reads each list from. */
export const KEY_VARIABLES: Record<KeyRole, string> = {
  witness: 'CHIO_SWARM_TRUSTED_WITNESS_KEYS',
  root: 'CHIO_TRANSACTION_TRUSTED_ROOT_KEYS',
};

/** Keys whose secrets are published, so that anyone can sign with them: Chio's, then our own. */
const TEST_KEYS = new Set([
  '43046bfe4092b3e94994eada15dcc20d8aaa07b658fd3954eb8e0efb8bdca5de',
  'ea4a6c63e29c520abef5507b132ec5f9954776aebebe7b92421eea691446d22c',
  'b81e27ee05f62526b1ac47f71dcc94f8cb203e101e05377dd2ac6a8bcb1e86e6',
  '75e09a9167c04d82980e1052f5f012f818e01b5f734937f4a0dc114c5c6cbde0',
]);

export function isTestKey(key: string): boolean {
  return TEST_KEYS.has(key);
}

export type ParsedKey = { key: string } | { error: string };

/** Takes hex in either case, with `0x` or `did:chio:` before it or not. */
export function readKey(written: string): ParsedKey {
  const bare = withoutDid(written.trim().toLowerCase());
  const decoded = decodeKey(bare, 'plain');
  if (!('error' in decoded)) return { key: decoded.text };

  // The text is not repeated: what was pasted by mistake may be a secret.
  const digits = bare.replace(/^0x/, '');
  if (!/^[0-9a-f]*$/.test(digits)) return { error: 'it holds characters that are not hex digits' };
  if (digits.length !== 64) return { error: `it has ${digits.length} hex digits, not 64` };
  return { error: 'it is not an Ed25519 public key' };
}

export interface KeyCandidate {
  key: string;
  /** Known only where the text was one of Chio's environment lines. */
  role: KeyRole | null;
  /** What stood beside the key, such as its table and field in a trust.toml. */
  label: string;
}

/** Long enough to be meant as a key, so that one with a digit missing is reported. */
const KEY_LIKE = /\b(?:p256:|p384:)?(?:0x)?[0-9a-f]{32}[0-9a-z]*/gi;

/**
 * Picks keys out of pasted text or a file. The format of Chio's trust.toml is not published, so
 * this reads no structure from one: it offers candidates, and the reviewer gives them roles.
 */
export function findKeys(text: string): { candidates: KeyCandidate[]; problems: string[] } {
  const candidates = new Map<string, KeyCandidate>();
  const problems: string[] = [];
  let table = '';

  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.replace(/(?:^|\s)#.*/, '');
    table = /^\s*\[+([\w.-]+)\]+\s*$/.exec(line)?.[1] ?? table;
    const field = /^\s*([\w.-]+)\s*=/.exec(line)?.[1];

    // One line may set both variables, as it does before a command.
    for (const part of line.split(/(?=CHIO_)/)) {
      const role = roleOfVariable(part);
      const label = role ? '' : [table, field].filter(Boolean).join('.');

      for (const [written] of part.matchAll(KEY_LIKE)) {
        const reading = readKey(written);
        if ('error' in reading) problems.push(`Line ${index + 1} is no key: ${reading.error}.`);
        else candidates.set(`${role} ${reading.key}`, { key: reading.key, role, label });
      }
    }
  }

  return { candidates: [...candidates.values()], problems };
}

function roleOfVariable(text: string): KeyRole | null {
  if (text.startsWith(KEY_VARIABLES.witness)) return 'witness';
  return text.startsWith(KEY_VARIABLES.root) ? 'root' : null;
}

/** The two lines that give Chio's command the same trust. */
export function environmentLines({ witnessKeys, rootKeys }: Trust): string[] {
  return [
    `${KEY_VARIABLES.witness}=${witnessKeys.join(',')}`,
    `${KEY_VARIABLES.root}=${rootKeys.join(',')}`,
  ];
}

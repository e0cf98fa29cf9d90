/** Public keys as people type, paste and save them. */

import { decodeKey, withoutDid } from './crypto/wire.ts';
import type { Signer } from './refusal.ts';

export type KeyRole = Signer['role'];

export const KEY_ROLES = ['witness', 'root', 'bundle'] as const satisfies KeyRole[];

/** The reviewer's keys. None is ever taken from a bundle. */
export interface Trust {
  /** Any of these may sign any swarm artifact. */
  witnessKeys: readonly string[];
  /** Any of these may sign the passport. */
  rootKeys: readonly string[];
  /** Any of these may sign an export's manifest. */
  bundleKeys: readonly string[];
}

export function keysIn(trust: Trust, role: KeyRole): readonly string[] {
  return trust[`${role}Keys`];
}

export function trustFrom(keysFor: (role: KeyRole) => string[]): Record<keyof Trust, string[]> {
  return {
    witnessKeys: keysFor('witness'),
    rootKeys: keysFor('root'),
    bundleKeys: keysFor('bundle'),
  };
}

/** Where Chio's command reads each list from. */
export const KEY_VARIABLES: Record<KeyRole, string> = {
  witness: 'CHIO_SWARM_TRUSTED_WITNESS_KEYS',
  root: 'CHIO_TRANSACTION_TRUSTED_ROOT_KEYS',
  bundle: 'CHIO_PROOF_ROOM_TRUSTED_BUNDLE_SIGNER_KEYS',
};

/** Keys whose secrets are published, so that anyone can sign with them: Chio's, then our own. */
const TEST_KEYS = new Set([
  '43046bfe4092b3e94994eada15dcc20d8aaa07b658fd3954eb8e0efb8bdca5de',
  'ea4a6c63e29c520abef5507b132ec5f9954776aebebe7b92421eea691446d22c',
  '66be7e332c7a453332bd9d0a7f7db055f5c5ef1a06ada66d98b39fb6810c473a',
  'b81e27ee05f62526b1ac47f71dcc94f8cb203e101e05377dd2ac6a8bcb1e86e6',
  '75e09a9167c04d82980e1052f5f012f818e01b5f734937f4a0dc114c5c6cbde0',
  '980e1a0a76d5bb9213b55ff1e2cbd86e27a013a5a11c513a3f44d75c77ca33f2',
]);

export function isTestKey(key: string): boolean {
  return TEST_KEYS.has(key);
}

export type ParsedKey = { key: string } | { error: string };

/** Takes hex in either case, whole or in groups, with `0x` or `did:chio:` before it or not. */
export function readKey(written: string): ParsedKey {
  const bare = withoutDid(written.replace(/\s/g, '').toLowerCase());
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

/** Eight groups of eight digits on one line, as the page shows a key. */
const IN_GROUPS = /\b(?:0x)?[0-9a-f]{8}(?:[^\S\n]+[0-9a-f]{8}){7}\b/gi;

/** Fewer or uneven groups: half of a key, or one that lost a digit. */
const IN_OTHER_GROUPS = /\b(?:0x)?[0-9a-f]{7,9}(?:[^\S\n]+[0-9a-f]{1,9}\b){3,}/gi;

/** A key that is spread over lines of one length: two halves, or eight groups. */
const OVER_LINES =
  /\b(?:[0-9a-f]{32}[^\S\n]*\n[^\S\n]*[0-9a-f]{32}|[0-9a-f]{8}(?:[^\S\n]*\n[^\S\n]*[0-9a-f]{8}){7})\b/gi;

/**
 * Picks keys out of pasted text or a file. The format of Chio's trust.toml is not published, so
 * this reads no structure from one: it offers candidates, and the reviewer gives them roles.
 */
export function findKeys(text: string): { candidates: KeyCandidate[]; problems: string[] } {
  const candidates = new Map<string, KeyCandidate>();
  const problems: string[] = [];
  let table = '';

  for (const [index, line] of linesOf(text).entries()) {
    table = /^\s*\[+([\w.-]+)\]+\s*$/.exec(line)?.[1] ?? table;
    const field = /^\s*([\w.-]+)\s*=/.exec(line)?.[1];

    // One line may set several variables, as it does before a command.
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

/** Drops comments and joins up grouped keys. Every line keeps its number. */
function linesOf(text: string): string[] {
  const joined = (groups: string): string =>
    groups.replace(/\s/g, '') + groups.replace(/[^\n]/g, '');

  return text
    .replace(/\r\n?/g, '\n')
    .replace(/(?:^|[^\S\n])#.*/gm, '')
    .replace(IN_GROUPS, joined)
    .replace(IN_OTHER_GROUPS, joined)
    .replace(OVER_LINES, joined)
    .split('\n');
}

function roleOfVariable(text: string): KeyRole | null {
  return KEY_ROLES.find((role) => text.startsWith(KEY_VARIABLES[role])) ?? null;
}

/** The lines that give Chio's command the same trust. A role with no key has none. */
export function environmentLines(trust: Trust): string[] {
  return KEY_ROLES.filter((role) => keysIn(trust, role).length > 0).map(
    (role) => `${KEY_VARIABLES[role]}=${keysIn(trust, role).join(',')}`,
  );
}

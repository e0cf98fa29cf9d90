import { create } from 'zustand';
import { type KeyRole, readKey } from '../../../chio/keys.ts';
import type { Signer } from '../../../chio/refusal.ts';
import type { Trust } from '../../../chio/verify.ts';
import { getConfig } from '../../../store/config.ts';
import { readStored, writeStored } from '../../../store/webStorage.ts';
import { keyFileOf, keyFileSchema, type NamedKey } from './keyFile.ts';

const STORAGE_KEY = 'swarmdeck.trusted-keys';

interface Keyring {
  keys: NamedKey[];
  /** False if the last change could not be stored, and so lasts only as long as this tab. */
  stored: boolean;
}

function load(): Keyring {
  return { keys: readStored('localStorage', STORAGE_KEY, keyFileSchema)?.keys ?? [], stored: true };
}

/** The keys that the person at this browser chose to trust, the same in every tab. */
export const useKeyring = create<Keyring>(load);

addEventListener('storage', ({ key }) => {
  if (key === STORAGE_KEY || key === null) useKeyring.setState(load());
});

function save(keys: NamedKey[]): void {
  useKeyring.setState({ keys, stored: writeStored('localStorage', STORAGE_KEY, keyFileOf(keys)) });
}

export function isSame(left: Signer, right: Signer): boolean {
  return left.role === right.role && left.key === right.key;
}

/** A key that is already trusted in that role takes its new name. */
export function trustKeys(added: NamedKey[]): void {
  const all = [...useKeyring.getState().keys, ...added];
  save([...new Map(all.map((entry) => [`${entry.role} ${entry.key}`, entry])).values()]);
}

export function distrustKey(signer: Signer): void {
  save(useKeyring.getState().keys.filter((entry) => !isSame(entry, signer)));
}

/** From flags, the environment or the configuration file. The page cannot remove these. */
export function configuredKeys(): NamedKey[] {
  const { witnessKeys, rootKeys } = getConfig();
  return namedKeys({ witnessKeys, rootKeys }, 'From the configuration');
}

export function namedKeys({ witnessKeys, rootKeys }: Trust, name: string): NamedKey[] {
  const named = (role: KeyRole, written: readonly string[]): NamedKey[] =>
    written.map(readKey).flatMap((reading) => ('key' in reading ? { role, name, ...reading } : []));

  return [...named('root', rootKeys), ...named('witness', witnessKeys)];
}

export function trustedKeys(): NamedKey[] {
  return [...useKeyring.getState().keys, ...configuredKeys()];
}

export function trustOf(keys: NamedKey[]): Trust {
  const inRole = (role: KeyRole): string[] =>
    keys.filter((entry) => entry.role === role).map(({ key }) => key);

  return { witnessKeys: inRole('witness'), rootKeys: inRole('root') };
}

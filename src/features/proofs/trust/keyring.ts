import { create } from 'zustand';
import { KEY_ROLES, keysIn, readKey, type Trust, trustFrom } from '../../../chio/keys.ts';
import type { Signer } from '../../../chio/refusal.ts';
import { getConfig } from '../../../store/config.ts';
import { readStored, writeStored } from '../../../store/webStorage.ts';
import { KEY_FILE_VERSION, keyFileOf, keyFileSchema, type NamedKey, withKeys } from './keyFile.ts';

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
  // Storage refuses a version below the one that it holds, so it always gets the newest.
  const file = { ...keyFileOf(keys), version: KEY_FILE_VERSION };
  useKeyring.setState({ keys, stored: writeStored('localStorage', STORAGE_KEY, file) });
}

export function isSame(left: Signer, right: Signer): boolean {
  return left.role === right.role && left.key === right.key;
}

export function trustKeys(added: NamedKey[]): void {
  save(withKeys(useKeyring.getState().keys, added));
}

export function distrustKey(signer: Signer): void {
  save(useKeyring.getState().keys.filter((entry) => !isSame(entry, signer)));
}

/** From flags, the environment or the configuration file. The page cannot remove these. */
export function configuredKeys(): NamedKey[] {
  return namedKeys(getConfig(), 'From the configuration');
}

export function namedKeys(trust: Trust, name: string): NamedKey[] {
  return KEY_ROLES.flatMap((role) =>
    keysIn(trust, role)
      .map(readKey)
      .flatMap((parsed) => ('key' in parsed ? { role, key: parsed.key, name } : [])),
  );
}

export function trustedKeys(): NamedKey[] {
  return [...useKeyring.getState().keys, ...configuredKeys()];
}

export function trustOf(keys: NamedKey[]): Trust {
  return trustFrom((role) => keys.filter((entry) => entry.role === role).map(({ key }) => key));
}

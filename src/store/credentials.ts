import * as v from 'valibot';
import { create } from 'zustand';
import type { Credentials } from '../engine/client.ts';
import type { Config } from '../model/config.ts';
import { identitySchema } from '../model/link.ts';
import { SOURCE_IDS } from '../sources/config.ts';
import { readStored, writeStored } from './webStorage.ts';

const credentialsSchema = v.record(
  v.picklist(SOURCE_IDS),
  v.object({
    secret: v.string(),
    identity: identitySchema,
  }),
);

/** A stored format. */
const signInSchema = v.object({ version: v.literal(1), credentials: credentialsSchema });

/** Named for the backend, so that a token never goes to another one later served at this address. */
function storageKey(config: Config): string {
  return `swarmdeck.sign-in ${document.baseURI} ${config.graymatter?.backend ?? ''}`;
}

export function loadCredentials(config: Config): Credentials {
  return readStored('sessionStorage', storageKey(config), signInSchema)?.credentials ?? {};
}

/** As the engine last reported them, whether or not the browser lets them be stored. */
export const useCredentials = create<Credentials>(() => ({}));

export function saveCredentials(config: Config, credentials: Credentials): void {
  useCredentials.setState(credentials, true);

  const signedIn = Object.keys(credentials).length > 0;
  writeStored('sessionStorage', storageKey(config), signedIn ? { version: 1, credentials } : null);
}

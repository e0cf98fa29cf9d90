import { generateSecretKey } from 'nostr-tools/pure';
import { bytesToHex, hexToBytes } from 'nostr-tools/utils';
import * as v from 'valibot';
import { create } from 'zustand';
import { hexId } from '../../sources/didactyl/nostr/event.ts';
import { readStored, writeStored } from '../webStorage.ts';

const KEY = 'swarmdeck.signer';

/** A stored format. */
export const signerSchema = v.object({
  version: v.literal(1),
  /** Null until the person chooses: then an extension is used if there is one. */
  method: v.nullable(v.picklist(['extension', 'throwaway'])),
  /** Made on first use. It is kept so that whoever asked can still accept the answer tomorrow. */
  throwawaySecret: v.nullable(hexId),
});

type Stored = v.InferOutput<typeof signerSchema>;

export type SigningMethod = NonNullable<Stored['method']>;

const NOTHING_STORED: Stored = { version: 1, method: null, throwawaySecret: null };

function load(): Stored {
  return readStored('localStorage', KEY, signerSchema) ?? NOTHING_STORED;
}

export const useSigner = create<Stored>(load);

export function changeSigner(change: Partial<Omit<Stored, 'version'>>): void {
  useSigner.setState(change);
  writeStored('localStorage', KEY, useSigner.getState());
}

/** It stays in the page: the engine is given only signed events. */
export function throwawaySecret(): Uint8Array {
  const secret = useSigner.getState().throwawaySecret ?? bytesToHex(generateSecretKey());
  changeSigner({ throwawaySecret: secret });

  return hexToBytes(secret);
}

globalThis.addEventListener?.('storage', (event) => {
  if (event.key === KEY) useSigner.setState(load());
});

import * as v from 'valibot';
import { readStored, writeStored } from '../../store/webStorage.ts';

/* Where someone was going when they were asked to sign in. An invitation opens in another tab. */

const KEY = 'swarmdeck.destination';
const REMEMBERED_MS = 3_600_000;

const storedSchema = v.object({ version: v.literal(1), address: v.string(), at: v.number() });

/** This tab's address, less any access key. */
export function here(): URL {
  const address = new URL(location.href);
  address.searchParams.delete('key');

  return address;
}

export function rememberDestination(): void {
  writeStored('localStorage', KEY, { version: 1, address: here().href, at: Date.now() });
}

export function takeDestination(): string {
  const stored = readStored('localStorage', KEY, storedSchema);
  writeStored('localStorage', KEY, null);

  const isCurrent = stored && Date.now() - stored.at < REMEMBERED_MS;
  return isCurrent && stored.address.startsWith(document.baseURI)
    ? stored.address
    : document.baseURI;
}

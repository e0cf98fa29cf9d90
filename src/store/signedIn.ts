import { reloadKeepingDrafts } from './drafts.ts';

/** The server does not know this browser. */
export class SignedOut extends Error {}

const channel = new BroadcastChannel(`swarmdeck.session ${document.baseURI}`);

/** Tabs share their cookies, so when one signs in or out, the others must start again. */
export function followOtherTabs(): void {
  channel.onmessage = reloadKeepingDrafts;
}

/** Loads the console as whoever the browser has just become. */
export function restartAt(address: string): void {
  channel.postMessage(null);

  // With a fragment, the same address would only scroll.
  location.replace(address.replace(/#.*/, ''));
}

import * as v from 'valibot';
import { readStored, writeStored } from './webStorage.ts';

const KEY = 'swarmdeck.drafts';

const draftSchema = v.object({ revision: v.string(), text: v.string(), typedTarget: v.string() });
const storedSchema = v.object({ version: v.literal(1), drafts: v.record(v.string(), draftSchema) });

/** What has been typed on each open card, by the decision's key. It outlives the card's component. */
export const drafts = new Map<string, v.InferOutput<typeof draftSchema>>();

/** What was typed may hold a secret, so it is stored only for the moment of a reload. */
export function reloadKeepingDrafts(): void {
  // The sign-in screen has none of its own, and must not replace those that wait for it.
  if (drafts.size > 0)
    writeStored('sessionStorage', KEY, { version: 1, drafts: Object.fromEntries(drafts) });

  location.reload();
}

export function restoreDrafts(): void {
  const stored = readStored('sessionStorage', KEY, storedSchema)?.drafts ?? {};

  for (const [key, draft] of Object.entries(stored)) drafts.set(key, draft);
  writeStored('sessionStorage', KEY, null);
}

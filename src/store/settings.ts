import * as v from 'valibot';
import { create } from 'zustand';
import { readStored, writeStored } from './webStorage.ts';

const KEY = 'swarmdeck.settings';

/** A stored format. A new preference needs only a default; anything more needs a new version. */
export const settingsSchema = v.object({
  version: v.literal(1),
  retentionHours: v.optional(v.pipe(v.number(), v.minValue(1)), 24),
  notify: v.optional(v.boolean(), false),
  sound: v.optional(v.boolean(), false),
  /** Single-key shortcuts can be turned off, for speech input and stray typing. */
  shortcuts: v.optional(v.boolean(), true),
  /** The name that answers carry when nobody is signed in. */
  name: v.optional(v.string(), ''),
});

export type Settings = v.InferOutput<typeof settingsSchema>;

function load(): Settings {
  return readStored('localStorage', KEY, settingsSchema) ?? v.parse(settingsSchema, { version: 1 });
}

/** This browser's preferences, the same in every tab. */
export const useSettings = create<Settings>(load);

/** Returns false if the change could not be stored, and so lasts only as long as this tab. */
export function changeSettings(change: Partial<Omit<Settings, 'version'>>): boolean {
  useSettings.setState(change);
  return writeStored('localStorage', KEY, useSettings.getState());
}

globalThis.addEventListener?.('storage', (event) => {
  if (event.key === KEY) useSettings.setState(load());
});

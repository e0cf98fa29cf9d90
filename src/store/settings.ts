import * as v from 'valibot';
import { create } from 'zustand';
import { holdsNewerVersion, readStored, writeStored } from './webStorage.ts';

const KEY = 'swarmdeck.settings';

export const LONGEST_RETENTION_HOURS = 720;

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
  const defaults = v.parse(settingsSchema, { version: 1 });

  // A retention that cannot be read must not be cut to the default, or the journal would be too.
  if (holdsNewerVersion('localStorage', KEY, defaults.version)) {
    return { ...defaults, retentionHours: LONGEST_RETENTION_HOURS };
  }

  return readStored('localStorage', KEY, settingsSchema) ?? defaults;
}

/** This browser's preferences, the same in every tab. */
export const useSettings = create<Settings>(load);

/** False if the last change could not be stored, and so lasts only as long as this tab. */
export const useSettingsStored = create<boolean>(() => true);

export function changeSettings(change: Partial<Omit<Settings, 'version'>>): void {
  useSettings.setState(change);
  useSettingsStored.setState(writeStored('localStorage', KEY, useSettings.getState()), true);
}

globalThis.addEventListener?.('storage', (event) => {
  if (event.key === KEY) useSettings.setState(load());
});

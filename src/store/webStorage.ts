import * as v from 'valibot';

type Area = 'localStorage' | 'sessionStorage';

/** What every release's stored values have in common. */
const versionedSchema = v.looseObject({ version: v.number() });

/** Null if nothing readable is stored, or if the browser denies storage to this site. */
export function readStored<Value>(
  area: Area,
  key: string,
  schema: v.GenericSchema<unknown, Value>,
): Value | null {
  try {
    return v.parse(schema, JSON.parse(globalThis[area].getItem(key) ?? ''));
  } catch {
    return null;
  }
}

export function holdsNewerVersion(area: Area, key: string, version: number): boolean {
  return (readStored(area, key, versionedSchema)?.version ?? 0) > version;
}

/**
 * Null removes the key. What a later release stored outlives a visit from this one: a field that it
 * added is kept, and a newer version is not replaced. Returns whether the value was stored.
 */
export function writeStored<Value extends { version: number }>(
  area: Area,
  key: string,
  value: Value | null,
): boolean {
  if (value && holdsNewerVersion(area, key, value.version)) return false;

  const merged = value && { ...readStored(area, key, versionedSchema), ...value };

  try {
    if (merged === null) globalThis[area].removeItem(key);
    else globalThis[area].setItem(key, JSON.stringify(merged));

    return true;
  } catch {
    return false;
  }
}

import * as v from 'valibot';

type Area = 'localStorage' | 'sessionStorage';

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

/** Null removes the key. Returns false if the store is full or denied. */
export function writeStored(area: Area, key: string, value: object | null): boolean {
  try {
    if (value === null) globalThis[area].removeItem(key);
    else globalThis[area].setItem(key, JSON.stringify(value));

    return true;
  } catch {
    return false;
  }
}

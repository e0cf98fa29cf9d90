import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';

async function startWith(localStorage: object) {
  vi.resetModules();
  vi.stubGlobal('localStorage', localStorage);
  return import('./settings.ts');
}

afterEach(() => vi.unstubAllGlobals());

describe('stored settings', () => {
  it('of version 1 open whole', async () => {
    const sample = readFileSync(new URL('samples/settings-v1.json', import.meta.url), 'utf8');
    const { useSettings } = await startWith({ getItem: () => sample });

    expect(useSettings.getState()).toMatchObject(JSON.parse(sample));
  });

  it('last for the tab when the browser denies storage', async () => {
    const deny = () => {
      throw new DOMException('denied', 'SecurityError');
    };
    const { useSettings, changeSettings } = await startWith({ getItem: deny, setItem: deny });

    expect(changeSettings({ sound: true })).toBe(false);
    expect(useSettings.getState()).toMatchObject({ sound: true, retentionHours: 24 });
  });
});

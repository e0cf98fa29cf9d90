import { afterEach, describe, expect, it, vi } from 'vitest';

async function startWith(localStorage: object) {
  vi.resetModules();
  vi.stubGlobal('localStorage', localStorage);
  return import('./settings.ts');
}

afterEach(() => vi.unstubAllGlobals());

describe('stored settings', () => {
  it('of a newer version do not cut the journal down to the default retention', async () => {
    const { useSettings } = await startWith({ getItem: () => '{"version":2,"retentionDays":30}' });

    expect(useSettings.getState().retentionHours).toBe(720);
  });

  it('last for the tab when the browser denies storage', async () => {
    const deny = () => {
      throw new DOMException('denied', 'SecurityError');
    };
    const { useSettings, useSettingsStored, changeSettings } = await startWith({
      getItem: deny,
      setItem: deny,
    });

    changeSettings({ sound: true });

    expect(useSettingsStored.getState()).toBe(false);
    expect(useSettings.getState()).toMatchObject({ sound: true, retentionHours: 24 });
  });
});

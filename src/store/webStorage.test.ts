import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { testConfig } from '../model/testing/harness.ts';

const sample = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

/** A page that has just opened in a browser that holds `text` under `key`. */
function openPageWith(area: string, key: string, text: string) {
  const held = new Map([[key, text]]);

  vi.resetModules();
  vi.stubGlobal('addEventListener', () => {});
  vi.stubGlobal('document', { baseURI: 'https://deck.example/' });
  vi.stubGlobal(area, {
    getItem: (name) => held.get(name) ?? null,
    setItem: (name, value) => held.set(name, value),
  });

  return () => JSON.parse(held.get(key));
}

const BUS = testConfig({ graymatter: { backend: 'https://valkyrai.example' } });

const FORMATS = [
  {
    area: 'localStorage',
    key: 'swarmdeck.settings',
    text: sample('samples/settings-v1.json'),
    read: async () => (await import('./settings.ts')).useSettings.getState(),
    write: async () => (await import('./settings.ts')).changeSettings({ sound: false }),
  },
  {
    area: 'localStorage',
    key: 'swarmdeck.signer',
    text: sample('nostr/samples/signer-1.json'),
    read: async () => (await import('./nostr/keys.ts')).useSigner.getState(),
    write: async () => (await import('./nostr/keys.ts')).changeSigner({ method: 'extension' }),
  },
  {
    area: 'localStorage',
    key: 'swarmdeck.trusted-keys',
    text: sample('../features/proofs/trust/samples/trusted-keys.v1.json'),
    async read() {
      const { keys } = (await import('../features/proofs/trust/keyring.ts')).useKeyring.getState();
      return { format: 'swarmdeck.trusted-keys', version: 1, keys };
    },
    async write() {
      const { trustKeys } = await import('../features/proofs/trust/keyring.ts');
      trustKeys([{ role: 'root', key: 'ab'.repeat(32), name: 'Another' }]);
    },
  },
  {
    area: 'sessionStorage',
    key: 'swarmdeck.sign-in https://deck.example/ https://valkyrai.example',
    text: sample('samples/sign-in-v1.json'),
    async read() {
      return { version: 1, credentials: (await import('./credentials.ts')).loadCredentials(BUS) };
    },
    async write() {
      const identity = { username: 'viewer', displayName: 'Viewer', principalId: null, roles: [] };
      const { saveCredentials } = await import('./credentials.ts');
      saveCredentials(BUS, { graymatter: { identity, secret: 'another' } });
    },
  },
];

afterEach(() => vi.unstubAllGlobals());

describe.each(FORMATS)('$key', ({ area, key, text, read, write }) => {
  const first = JSON.parse(text);

  it('opens whole as version 1 stored it', async () => {
    openPageWith(area, key, text);
    expect(await read()).toMatchObject(first);
  });

  it('keeps a field that a later release added', async () => {
    const stored = openPageWith(area, key, JSON.stringify({ ...first, added: true }));
    await write();

    expect(stored().added).toBe(true);
    expect(stored()).not.toMatchObject(first);
  });

  it('is left alone when it has a newer version', async () => {
    const stored = openPageWith(area, key, JSON.stringify({ ...first, version: 99 }));
    await write();

    expect(stored()).toEqual({ ...first, version: 99 });
  });
});

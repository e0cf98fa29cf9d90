import * as v from 'valibot';
import { connectEngine, type TabListener } from '../engine/client.ts';
import type { Config } from '../model/config.ts';
import { configSchema } from '../sources/config.ts';
import { setConnection } from './connection.ts';
import { loadCredentials, saveCredentials, useCredentials } from './credentials.ts';
import { restoreDrafts } from './drafts.ts';
import { reportLifecycle } from './lifecycle.ts';
import { applyUpdate } from './mirror.ts';
import { useSettings } from './settings.ts';
import { SignedOut } from './signedIn.ts';
import { removeSnapshot, showSnapshot, storeSnapshot, takeSnapshot } from './snapshot.ts';
import { useStorageStatus } from './storage.ts';
import { noteGeneration, watchForReloadInThePast } from './travel.ts';

/** Reads the configuration and joins the engine. Rejects with a message for a person. */
export async function startStore(): Promise<void> {
  const snapshot = takeSnapshot();
  const config = await loadConfig();

  const listener: TabListener = {
    async update(mode, update) {
      applyUpdate(mode, update);
      await nextFrame();
    },

    async status({ credentials, storage, generation }) {
      saveCredentials(config, credentials);
      useStorageStatus.setState(storage);
      noteGeneration(generation);
      removeSnapshot();
    },
  };

  const setup = {
    config,
    baseUrl: document.baseURI,
    credentials: loadCredentials(config),
    retentionHours: useSettings.getState().retentionHours,
  };

  const engine = await connectEngine(setup, listener);

  restoreDrafts();
  setConnection({ engine, config });
  if (snapshot) showSnapshot(snapshot, setup);
  addEventListener('pagehide', () =>
    storeSnapshot({ config, credentials: useCredentials.getState() }),
  );

  reportLifecycle(engine);
  watchForReloadInThePast();
  useSettings.subscribe((settings) => void engine.setRetention(settings.retentionHours));
}

/** Rejects with a SyntaxError if the file came and could not be read. */
export async function loadConfig(): Promise<Config> {
  const response = await fetch(new URL('config.json', document.baseURI), { cache: 'no-store' });

  if (response.status === 401) throw new SignedOut();

  if (!response.ok) {
    throw new Error(`The server answered ${response.status} when asked for config.json.`);
  }

  const parsed = v.safeParse(
    v.pipe(v.string(), v.parseJson(), configSchema),
    await response.text(),
  );
  if (parsed.success) return parsed.output;

  const [issue] = parsed.issues;
  throw new SyntaxError(
    `config.json is wrong at ${v.getDotPath(issue) ?? 'its top'}: ${issue.message}`,
  );
}

/** A hidden tab gets no frames, so it is ready for more at once. */
function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    if (document.hidden) return resolve();

    const done = (): void => {
      document.removeEventListener('visibilitychange', done);
      resolve();
    };

    document.addEventListener('visibilitychange', done);
    requestAnimationFrame(done);
  });
}

import 'fake-indexeddb/auto';
import { expect, vi } from 'vitest';
import { startDaemon, startGrayMatter } from '../../../mock-server/index.ts';
import { startRelay } from '../../../mock-server/nostr/index.ts';
import { startServer } from '../../../server/testing/startServer.ts';
import { TABLE_NAMES } from '../../model/board.ts';
import { isCurrent } from '../../model/link.ts';
import { anAnswer } from '../../model/testing/decisions.ts';
import { testNetwork } from '../../model/testing/harness.ts';
import { author } from '../../sources/didactyl/testing/notes.ts';
import { Engine } from '../engine.ts';
import { SOURCES } from '../sources.ts';
import { freshStore } from './rig.ts';

// All of Swarmdeck but the page: stand-in backends, the real server, and engines with the real
// sources. These take the test's context, so that tests can run side by side.

export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

export const [queen, worker, person] = ['queen', 'worker', 'person'].map((name) => author(name));

/** A bus, a daemon and a relay. */
export async function startBackends({ onTestFinished }, daemonOptions = {}) {
  const [bus, daemon, relay] = await Promise.all([
    startGrayMatter(),
    startDaemon({ version: 'newest', ...daemonOptions }),
    startRelay(),
  ]);

  onTestFinished(() => Promise.all([bus.close(), daemon.close(), relay.close()]));
  return { bus, daemon, relay };
}

/** Our server in front of them, listening to the bus. */
export async function serveBackends({ onTestFinished }, { bus, daemon, relay }, settings = {}) {
  const server = await startServer({
    graymatter: bus.url,
    swarmd: daemon.url,
    relay: [relay.url],
    didactyl: { queens: [queen.pubkey], trusted: [worker.pubkey, person.pubkey] },
    watch: true,
    env: { SWARMDECK_SWARMD_TOKEN: daemon.token },
    ...settings,
  });

  onTestFinished(() => server.close());
  return server;
}

/** What a browser runs. Give it an earlier one's `chunks` for a reload. */
export async function openConsole({ onTestFinished }, server, earlier = {}) {
  const { chunks = freshStore(), credentials = {} } = earlier;
  const file = await (await fetch(server.at('config.json'))).json();
  const { config, baseUrl, openSocket } = testNetwork(file, server.localUrl);

  /** A browser would send the server's cookie. */
  function withKey(address) {
    const url = new URL(address);
    if (Number(url.port) === server.port) url.searchParams.set('key', server.key);
    return url.href;
  }

  const engine = new Engine(
    { config, baseUrl, credentials, retentionHours: 24 },
    {
      chunks,
      sources: SOURCES,
      fetch: (url, init) => fetch(withKey(url), init),
      openSocket: (url, protocols) => openSocket(withKey(url), protocols),
    },
  );

  onTestFinished(() => engine.close());

  const { board } = engine;
  const decision = (id) => board.decisions.all().find((row) => row.id === id);

  return {
    engine,
    board,
    chunks,
    decision,
    link: (source) => board.links.get(source),
    states: () => Object.fromEntries(board.decisions.all().map(({ id, state }) => [id, state])),

    current: () =>
      until(() => expect(board.links.all().filter((link) => !isCurrent(link))).toEqual([])),

    sees: (id, fields = { open: true }) => until(() => expect(decision(id)).toMatchObject(fields)),

    async answer(id, fields = {}) {
      const answer = anAnswer(decision(id), { name: 'Approver', ...fields });
      const outcome = await engine.act(decision(id).source, { type: 'answer', answer });

      expect(outcome).toMatchObject({ ok: true });
    },

    /** Stores the journal, and applies retention as if it were much later. */
    async age() {
      await engine.save();
      for (const { id } of SOURCES) await engine.session(id).runner.trim(Infinity);
    },
  };
}

/** What an engine needs to run the real sources and reach no backend. */
export const OFFLINE = {
  sources: SOURCES,
  fetch: () => Promise.reject(new TypeError('offline')),
  openSocket: () => ({ readyState: 0, addEventListener() {}, close() {} }),
};

/** Three stand-ins, our server, and one console that is current on them all. */
export async function startDeck(test, settings = {}) {
  const backends = await startBackends(test);
  const server = await serveBackends(test, backends, settings);
  const deck = await openConsole(test, server);

  await deck.current();
  return { ...backends, server, deck };
}

/** A reload with every backend gone, so that the journal is all there is. */
export async function reloadOffline(test, { server, deck, bus, daemon, relay }) {
  const { credentials } = deck.engine.status();
  await deck.engine.close();

  bus.stop();
  daemon.stop();
  await relay.stop();

  const reloaded = await openConsole(test, server, { chunks: deck.chunks, credentials });
  await until(() => {
    expect(reloaded.board.links.all().map(({ state }) => state)).toEqual(['down', 'down', 'down']);
  });

  return reloaded;
}

/** Every row and event on a board, by key. The links tell of the connection, not of the swarm. */
export function picture(board) {
  const byKey = (rows) => Object.fromEntries(rows.map((row) => [row.key, row]));
  const tables = TABLE_NAMES.filter((name) => name !== 'links');

  return structuredClone({
    ...Object.fromEntries(tables.map((name) => [name, byKey(board[name].all())])),
    activity: byKey(board.activity.items.map(({ event }) => event)),
  });
}

export const seconds = () => Math.floor(Date.now() / 1000);

/** A swarm on the relay in which the worker asks something. */
export function askOnRelay(relay, text = 'Which range?') {
  const root = queen.root(`Count the primes. ${text}`, [], seconds());
  const question = worker.reply(root, text, { type: 'question', at: seconds() });

  relay.add(root);
  relay.add(question);

  const reply = (words) => person.reply(root, words, { parent: question, at: seconds() });
  return { id: question.id, root, reply };
}

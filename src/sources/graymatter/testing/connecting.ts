import { expect, onTestFinished, vi } from 'vitest';
import { RELEASE_OWNER, startGrayMatter } from '../../../../mock-server/index.ts';
import { anAnswer } from '../../../model/testing/decisions.ts';
import { runSource, testNetwork } from '../../../model/testing/harness.ts';
import { graymatter } from '../index.ts';
import { decisionsIn } from './reducing.ts';

/** Generous, because it only bounds a wait for something that is bound to happen. */
export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

export async function standIn(options = {}) {
  const server = await startGrayMatter(options);
  onTestFinished(() => server.close());

  return server;
}

export function configFor(server, { graymatter: settings = {}, ...more } = {}) {
  return { graymatter: { sockets: [server.wsUrl], rest: server.url, ...settings }, ...more };
}

export const signIn = (config, { username, password }) =>
  graymatter.signIn(testNetwork(config), username, password);

/** A console on a stand-in server, signed in unless `account` is null. It may not be live yet. */
export async function connect(server, { config: file, account = RELEASE_OWNER, ...options } = {}) {
  const config = configFor(server, file);
  const credential = account && (await signIn(config, account)).credential;
  const run = runSource(graymatter, { config, credential, ...options });

  onTestFinished(() => run.connection.close());

  const row = (table) => (id) => run.look()[table].get(`graymatter:${id}`);
  const decision = (thread) => decisionsIn(run.look(), thread).at(-1);

  return {
    ...run,
    act: (action) => run.connection.act(action),
    agent: row('agents'),
    task: row('tasks'),
    decision,
    current: () =>
      until(() => expect(run.status).toMatchObject({ state: 'live', catchingUp: false })),
    shows: (id, expected) => until(() => expect(decision(id)).toMatchObject(expected)),
    answer: (id, fields = {}) =>
      run.connection.act({ type: 'answer', answer: anAnswer(decision(id), fields) }),
  };
}

export async function connected(server, options) {
  const deck = await connect(server, options);

  await deck.current();
  await vi.dynamicImportSettled();
  await until(() => expect(server.subscribers('/topic/team-progress')).toBeGreaterThan(0));

  return deck;
}

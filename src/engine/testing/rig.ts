import 'fake-indexeddb/auto';
import * as v from 'valibot';
import { expect, onTestFinished, vi } from 'vitest';
import { defineSource, type SourceContext } from '../../model/source.ts';
import { aDecision } from '../../model/testing/decisions.ts';
import { testConfig } from '../../model/testing/harness.ts';
import type { ConfigFile } from '../../sources/config.ts';
import { Engine } from '../engine.ts';
import type { Credentials, Update, ViewMode } from '../protocol.ts';
import { ChunkStore } from '../storage/chunks.ts';
import { Tab } from '../tab.ts';
import { anEvent } from './events.ts';

/** A toy protocol: something is asked, something is decided, or something merely happens. */
const inputSchema = v.object({ kind: v.picklist(['asked', 'decided', 'noise']), id: v.string() });

type Input = v.InferOutput<typeof inputSchema>;

let databases = 0;

export const freshStore = () => new ChunkStore(`test-${++databases}`);

interface RigOptions {
  chunks?: ChunkStore;
  config?: ConfigFile;
  credentials?: Credentials;
  baseUrl?: string;
}

/** An engine that runs the toy protocol, live and ready. */
export async function startRig({
  chunks = freshStore(),
  config,
  credentials = {},
  baseUrl = 'http://127.0.0.1:1/',
}: RigOptions = {}) {
  const contexts: SourceContext<Input, unknown>[] = [];
  const act = vi.fn(async () => ({ ok: true as const }));
  const wake = vi.fn();

  const source = defineSource({
    inputSchema,
    createReducer: (_config, board) => ({
      apply({ kind, id }: Input, at: number) {
        const key = `graymatter:${id}`;
        board.activity.add(anEvent(`${kind}-${id}`, at));

        if (kind === 'decided' || (kind === 'asked' && !board.decisions.get(key))) {
          const open = kind === 'asked';
          board.decisions.put(aDecision({ key, id, open, state: open ? 'pending' : 'approved' }));
        }

        return true;
      },
      publish() {},
      mustKeep: (input: Input) => input.kind !== 'noise',
    }),
    connect(context) {
      contexts.push(context);
      context.report({ state: 'live' });
      return { act, wake, close() {} };
    },
    excerpt: async (inputs, { from }) =>
      inputs.filter(({ at, input }) => at >= from || input.kind !== 'noise'),
    signIn: async (_network, username, password) =>
      password === 'right'
        ? { ok: true, credential: credentialOf(username) }
        : { ok: false, reason: 'Wrong password.' },
  });

  const engine = new Engine(
    {
      config: testConfig({ graymatter: {}, ...config }),
      baseUrl,
      credentials,
      retentionHours: 24,
    },
    {
      chunks,
      fetch: vi.fn(),
      openSocket: vi.fn(),
      sources: [
        {
          id: 'graymatter',
          name: () => 'Toy',
          backend: (settings) => settings.graymatter?.backend,
          load: async () => source,
        },
      ],
    },
  );

  onTestFinished(() => engine.close());
  await expect.poll(() => contexts.length, { interval: 2 }).toBe(1);

  return {
    engine,
    chunks,
    act,
    wake,
    contexts,
    emit: (kind: Input['kind'], id: string, at?: number) => contexts.at(-1)?.emit({ kind, id }, at),
    states: () => statesOf(engine.board.decisions.all()),
  };
}

export const credentialOf = (username: string) => ({
  secret: `secret-of-${username}`,
  identity: { username, displayName: username, principalId: null, roles: [] },
});

const statesOf = (decisions: { id: string; state: string }[]) =>
  Object.fromEntries(decisions.map(({ id, state }) => [id, state]));

/** A tab that mirrors the decisions table, and that can stop drawing as a frozen one does. */
export function openTab(engine: Engine) {
  const updates: Update[] = [];
  const mirrors = { live: new Map(), past: new Map() };
  let drawn = Promise.resolve();

  const tab = new Tab(engine, {
    async update(mode, update) {
      const { whole = false, put = [], removed = [] } = update.tables.decisions ?? {};

      if (whole) mirrors[mode].clear();
      for (const row of put) mirrors[mode].set(row.key, row);
      for (const key of removed) mirrors[mode].delete(key);

      updates.push(update);
      await drawn;
    },
    async status() {},
  });

  tab.watch('live', 'decisions');
  tab.watch('past', 'decisions');

  function freeze() {
    let thaw = () => {};
    drawn = new Promise((resolve) => {
      thaw = resolve;
    });
    return thaw;
  }

  const shows = (mode: ViewMode) =>
    expect.poll(() => statesOf([...mirrors[mode].values()]), { interval: 5 });

  return { tab, updates, freeze, shows };
}

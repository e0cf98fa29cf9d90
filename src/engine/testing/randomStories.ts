import fc from 'fast-check';
import * as v from 'valibot';
import { testConfig } from '../../model/testing/harness.ts';
import { decodeFrame } from '../../sources/graymatter/decode/frame.ts';
import { agent, approval, denial, deploy, event } from '../../sources/graymatter/testing/events.ts';
import { NOON } from '../../sources/graymatter/testing/reducing.ts';
import { inputSchema } from '../../sources/swarmd/inputs.ts';
import { queen, worker } from './deck.ts';

// Random stories, as the journal entries of all three sources.

export const config = testConfig({
  graymatter: {},
  swarmd: {},
  didactyl: { relays: ['ws://relay'], queens: [queen.pubkey], trusted: [worker.pubkey] },
});

export const END = NOON + 900_000;
export const at = (second) => NOON + second * 1000;

export function onBus(second, frame, more = {}) {
  const input = { ...decodeFrame(JSON.stringify(frame), at(second)), ...more };
  return { at: at(second), source: 'graymatter', input };
}

const onDaemon = (second, input) => ({
  at: at(second),
  source: 'swarmd',
  input: v.parse(inputSchema, input),
});

export function daemonEvent(second, sessionId, type, payload) {
  const ts = new Date(at(second)).toISOString();
  const happened = { seq: second + 1, ts, type, projectId: 'shop', sessionId, payload };

  return onDaemon(second, { kind: 'event', event: happened });
}

export const onRelay = (second, note) => ({
  at: at(second),
  source: 'didactyl',
  input: { type: 'event', event: note, relay: 'ws://relay' },
});

/** Each gives the entries of one step in a story. `said` is in no other step. */
function steps() {
  const requests = new Map();
  const roots = new Map();
  const asks = new Map();

  const bus = (type) => (second, name, said) => {
    // Only on registering does an agent give its name and its record.
    const traits = { displayName: name.toUpperCase(), agentRecordId: name };
    const source = agent(name, type === 'presence.registered' ? traits : {});
    const data = { message: said, title: type === 'task.started' ? `For ${name}` : undefined };

    return [onBus(second, event(type, second, { source, correlationId: `of-${name}`, data }))];
  };

  const answer = (give) => (second, name) =>
    requests.has(name) ? [onBus(second, give(requests.get(name), second))] : [];

  const hook = (type) => (second, name, said) => {
    const frame = event(type, second, { source: agent(`hook-${name}`), data: { summary: said } });
    return [onBus(second, frame, { seq: second + 1, hooked: { token: 'laptop', owner: null } })];
  };

  const session = (type) => (second, name, said) => [
    daemonEvent(second, name, type, { tool: 'Bash', summary: said }),
  ];

  return [
    ...['presence.registered', 'presence.heartbeat', 'presence.left', 'git.commit'].map(bus),
    ...['task.started', 'task.progress', 'task.blocked', 'task.completed'].map(bus),
    ...['tool.requested', 'subagent.started', 'session.ended'].flatMap((type) => [
      hook(type),
      session(type),
    ]),
    ...[approval, denial].map(answer),

    (second, name, said) => {
      const data = { command: said };
      requests.set(name, deploy(second, { correlationId: `deploy-${second}`, data }));

      return [onBus(second, requests.get(name))];
    },

    (second, name, said) => {
      const call = { tool: 'Bash', display: said, summary: `Bash ${said}` };
      const id = `ask-${second}`;
      const origin = { name, parents: [] };
      const ask = { ...call, via: 'interactive', id, sessionId: name, origin, input: null };
      asks.set(name, id);

      return [
        daemonEvent(second, name, 'tool.requested', call),
        daemonEvent(second + 1, name, 'permission.requested', { ...call, requestId: id }),
        onDaemon(second + 1, {
          kind: 'listed',
          ask: { ...ask, askedAt: at(second + 1), review: null },
        }),
      ];
    },

    (second, name) => [
      daemonEvent(second, name, 'permission.resolved', { requestId: asks.get(name), allow: true }),
    ],

    (second, name, said) => {
      roots.set(name, queen.root(said, [], at(second) / 1000));
      return [onRelay(second, roots.get(name))];
    },

    ...['claim', 'question'].map((type) => (second, name, said) => {
      const options = { type, at: at(second) / 1000 };
      return roots.has(name) ? [onRelay(second, worker.reply(roots.get(name), said, options))] : [];
    }),
  ];
}

const step = fc.tuple(fc.nat(steps().length - 1), fc.constantFrom('ann', 'bob'));

export const story = fc.array(step, { minLength: 30, maxLength: 40 });

/** A step every twenty seconds from noon. */
export function entriesOf(picks) {
  const told = steps();
  return picks.flatMap(([kind, name], index) => told[kind](index * 20, name, `said-${index}.`));
}

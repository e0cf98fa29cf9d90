import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { events } from '../../mock-server/index.ts';
import { isInPlay } from '../model/decision.ts';
import { isFinished } from '../model/task.ts';
import { testConfig } from '../model/testing/harness.ts';
import { decodeFrame } from '../sources/graymatter/decode/frame.ts';
import { agent, approval, denial, deploy, event } from '../sources/graymatter/testing/events.ts';
import { NOON } from '../sources/graymatter/testing/reducing.ts';
import { inputSchema } from '../sources/swarmd/inputs.ts';
import { writeRecording } from './journal/recording.ts';
import { SOURCES } from './sources.ts';
import { askOnRelay, person, queen, startDeck, worker } from './testing/deck.ts';
import { exportRecording, openJournal, openRecording } from './travel.ts';

const config = testConfig({
  graymatter: {},
  swarmd: {},
  didactyl: { relays: ['ws://relay'], queens: [queen.pubkey], trusted: [worker.pubkey] },
});

const END = NOON + 900_000;
const at = (second) => NOON + second * 1000;
const open = async (file) => (await openRecording({ sources: SOURCES }, file)).player;

async function cut(entries, from) {
  const file = new Blob(writeRecording({ from: NOON, to: END, config, entries, unreadable: 0 }));
  const whole = await open(file);
  const excerpt = await exportRecording(whole, from, END);

  return { whole, part: await open(excerpt), text: await excerpt.text() };
}

function onBus(second, frame, more = {}) {
  const input = { ...decodeFrame(JSON.stringify(frame), at(second)), ...more };
  return { at: at(second), source: 'graymatter', input };
}

const onDaemon = (second, input) => ({
  at: at(second),
  source: 'swarmd',
  input: v.parse(inputSchema, input),
});

function daemonEvent(second, sessionId, type, payload) {
  const ts = new Date(at(second)).toISOString();
  const happened = { seq: second + 1, ts, type, projectId: 'shop', sessionId, payload };

  return onDaemon(second, { kind: 'event', event: happened });
}

const onRelay = (second, note) => ({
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

/** What a row says now, without the trail of earlier events that it also carries. */
const withoutTrail = ({ steps, omittedSteps, pulse, doing, ...row }) => row;

const MUST_STAY = {
  decisions: isInPlay,
  tasks: ({ source, status }) => source !== 'didactyl' && !isFinished(status),
  sessions: ({ state }) => state === 'active',
  agents: ({ directory }) => directory !== null,
  threads: () => false,
};

describe('a recording of a span', () => {
  it('plays it truly, and holds earlier words only where it shows them', async () => {
    const step = fc.tuple(fc.nat(steps().length - 1), fc.constantFrom('ann', 'bob'));
    const story = fc.array(step, { minLength: 30, maxLength: 40 });

    const property = fc.asyncProperty(story, fc.nat(39), async (picks, start) => {
      const told = steps();
      const from = at(start * 20 + 10);
      const entries = picks.flatMap(([kind, name], index) =>
        told[kind](index * 20, name, `said-${index}.`),
      );

      const { whole, part, text } = await cut(entries, from);
      let shown = '';

      for (let moment = from; moment <= END; moment += 70_000) {
        for (const player of [whole, part]) player.seek(moment);

        for (const [name, mustStay] of Object.entries(MUST_STAY)) {
          const rows = whole.board[name]
            .all()
            .filter((row) => mustStay(row) || part.board[name].get(row.key));

          const comparable = (list) =>
            new Set(
              list
                .filter((row) => name !== 'agents' || row.source !== 'didactyl')
                .map(withoutTrail),
            );

          expect(comparable(part.board[name].all())).toEqual(comparable(rows));
        }

        const feed = ({ board }) =>
          board.activity.items.map(({ event }) => event).filter((each) => each.at >= from);

        expect(feed(part)).toEqual(feed(whole));

        const { decisions, tasks, notes } = part.board;
        shown += JSON.stringify([decisions.all(), notes.all(), feed(part)]);
        shown += tasks.all().map(({ reason }) => reason);
      }

      const unshown = (text.match(/said-\d+\./g) ?? []).filter((said) => !shown.includes(said));
      expect(unshown).toEqual([]);
    });

    await fc.assert(property, {
      seed: 19,
      numRuns: 60,
      endOnFailure: true,
    });
  }, 60_000);

  it('holds nothing of what had ended before it, even if that arrived late', async () => {
    const request = deploy(0, { correlationId: 'EARLIER-deploy' });
    const root = queen.root('EARLIER thread', [], at(0) / 1000);
    const data = { title: 'EARLIER task' };

    const entries = [
      onBus(0, request),
      onBus(1, denial(request, 1)),
      onBus(2, event('task.started', 2, { data })),
      onBus(3, event('task.completed', 3, { data })),
      onRelay(700, root),
      onRelay(700, person.reply(root, 'EARLIER reply', { at: at(5) / 1000 })),
      { ...daemonEvent(6, 's', 'prompt.submitted', { summary: 'EARLIER prompt' }), at: at(700) },
      daemonEvent(710, 's', 'prompt.submitted', { summary: 'Now' }),
    ];

    const { part, text } = await cut(entries, at(600));

    expect(text).not.toContain('EARLIER');
    expect(part.board.activity.items.map(({ event }) => event.summary)).toEqual(['Prompt: Now']);
    expect((await cut(entries, 0)).text.match(/EARLIER[ -]\w+/g)).toEqual(
      expect.arrayContaining(['EARLIER thread', 'EARLIER prompt', 'EARLIER task']),
    );
  });

  it("keeps the server's records of open requests, and no others", async (test) => {
    const { bus, daemon, relay, deck } = await startDeck(test);
    const ask = (command) => [
      bus.publish(events.deployRequest({ data: { command } })).correlationId,
      daemon.askRunPermission({ command }).id,
    ];

    const settled = ask('echo EARLIER');
    const waiting = [...ask('echo waiting'), askOnRelay(relay).id];

    for (const id of [...settled, ...waiting]) await deck.sees(id);
    for (const id of settled) await deck.answer(id, { choice: 'deny', text: 'No' });
    for (const id of settled) await deck.sees(id, { state: 'denied' });

    await new Promise((resolve) => setTimeout(resolve, 1000));

    const { player } = await openJournal(deck.engine);
    const file = await exportRecording(player, player.at, player.at);
    const { board } = await open(file);

    expect(await file.text()).not.toContain('EARLIER');
    expect(
      board.decisions
        .all()
        .map(({ id }) => id)
        .sort(),
    ).toEqual(waiting.sort());
    expect(board.decisions.all().filter((row) => !row.open)).toEqual([]);
  });
});

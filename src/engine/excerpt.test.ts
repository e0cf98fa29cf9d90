import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { events } from '../../mock-server/index.ts';
import { isInPlay } from '../model/decision.ts';
import { isFinished } from '../model/task.ts';
import { denial, deploy, event } from '../sources/graymatter/testing/events.ts';
import { NOON } from '../sources/graymatter/testing/reducing.ts';
import { writeRecording } from './journal/recording.ts';
import { SOURCES } from './sources.ts';
import { askOnRelay, person, queen, startDeck } from './testing/deck.ts';
import {
  at,
  config,
  daemonEvent,
  END,
  entriesOf,
  onBus,
  onRelay,
  story,
} from './testing/randomStories.ts';
import { exportRecording, openJournal, openRecording } from './travel.ts';

const open = async (file) => (await openRecording({ sources: SOURCES }, file)).player;

async function cut(entries, from) {
  const file = new Blob(writeRecording({ from: NOON, to: END, config, entries, unreadable: 0 }));
  const whole = await open(file);
  const excerpt = await exportRecording(whole, from, END);

  return { whole, part: await open(excerpt), text: await excerpt.text() };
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
    const property = fc.asyncProperty(story, fc.nat(39), async (picks, start) => {
      const from = at(start * 20 + 10);
      const { whole, part, text } = await cut(entriesOf(picks), from);
      let shown = '';

      for (let moment = from; moment <= END; moment += 70_000) {
        for (const player of [whole, part]) await player.seek(moment);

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

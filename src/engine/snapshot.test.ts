import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { events } from '../../mock-server/index.ts';
import { Engine } from './engine.ts';
import { writeEntry } from './journal/entry.ts';
import { Replay } from './replay.ts';
import { materialOf } from './replayPlayer.ts';
import { SOURCES } from './sources.ts';
import { journalName } from './storage/maintenance.ts';
import { askOnRelay, OFFLINE, picture, startDeck } from './testing/deck.ts';
import { config, END, entriesOf, story } from './testing/randomStories.ts';
import { freshStore } from './testing/rig.ts';
import { openJournal } from './travel.ts';

async function offlineEngineOn(entries) {
  const network = { config: { ...config, now: END }, baseUrl: 'https://deck.example/' };
  const chunks = freshStore();

  await chunks.write(
    entries.map((entry) => {
      const source = SOURCES.find(({ id }) => id === entry.source);
      return {
        journal: journalName(source, network, null),
        sifted: false,
        text: writeEntry(entry),
      };
    }),
  );

  return new Engine({ ...network, credentials: {}, retentionHours: 24 }, { ...OFFLINE, chunks });
}

describe('the snapshot with which time travel opens', () => {
  it('is what replaying the whole journal gives', async () => {
    const property = fc.asyncProperty(story, async (picks) => {
      const engine = await offlineEngineOn(entriesOf(picks));
      const { player } = await openJournal(engine);
      const whole = { from: 0, to: END, config: engine.config, ...(await engine.entries()) };
      const { recording, sources } = await materialOf(whole, SOURCES);
      const replay = new Replay(recording, sources);

      await engine.close();
      replay.advanceTo(END);

      expect(picture(player.board)).toEqual(picture(replay.board));
      expect(player.board.activity.size).toBeGreaterThan(0);
    });

    await fc.assert(property, { seed: 21, numRuns: 15, endOnFailure: true });
  }, 60_000);

  it('holds what live sources sent, and nothing that they send later', async (test) => {
    const { bus, daemon, relay, deck } = await startDeck(test);
    const ask = () => [
      bus.publish(events.deployRequest()).correlationId,
      daemon.askRunPermission().id,
    ];

    const ids = [...ask(), askOnRelay(relay).id];
    for (const id of ids) await deck.sees(id);

    const { player } = await openJournal(deck.engine);
    const before = picture(player.board);

    for (const id of ask()) await deck.sees(id);
    await player.seek(player.span.from);
    await player.seek(player.span.to);

    expect(picture(player.board)).toEqual(before);
    expect(new Set(Object.values(before.decisions).map(({ id }) => id))).toEqual(new Set(ids));
  });
});

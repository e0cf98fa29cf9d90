import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testConfig } from '../model/testing/harness.ts';
import { masked } from '../sources/didactyl/inputs.ts';
import { decodeFrame } from '../sources/graymatter/decode/frame.ts';
import { agent, event } from '../sources/graymatter/testing/events.ts';
import { NOON } from '../sources/graymatter/testing/reducing.ts';
import { writeRecording } from './journal/recording.ts';
import { SOURCES } from './sources.ts';
import { picture, queen } from './testing/deck.ts';
import { exportRecording, openRecording } from './travel.ts';

const config = testConfig({ graymatter: {}, didactyl: { relays: ['ws://relay'] } });
const open = (file) => openRecording({ sources: SOURCES }, file);

const fileOf = (entries, from = NOON, to = NOON + 600_000) =>
  new Blob(writeRecording({ from, to, config, entries, unreadable: 0 }));

describe('an exported recording', () => {
  const TYPES = [
    'presence.registered',
    'presence.heartbeat',
    'task.started',
    'task.blocked',
    'task.completed',
  ];

  const happening = fc.record({
    type: fc.constantFrom(...TYPES),
    name: fc.constantFrom('ann', 'bob', 'cy'),
    task: fc.nat(2),
  });

  /** Only on registering does an agent give its name and its record. */
  function entryOf({ type, name, task }, index) {
    const traits =
      type === 'presence.registered'
        ? { displayName: name.toUpperCase(), agentRecordId: name }
        : {};
    const frame = event(type, index * 20, {
      source: agent(name, traits),
      correlationId: `task-${task}`,
    });
    const at = NOON + index * 20_000;

    return { at, source: 'graymatter', input: decodeFrame(JSON.stringify(frame), at) };
  }

  it('shows at each moment what the journal showed', async () => {
    const story = fc.array(happening, { minLength: 10, maxLength: 30 });

    const property = fc.asyncProperty(story, fc.nat(29), async (happenings, start) => {
      const from = NOON + start * 20_000;
      const { player: whole } = await open(fileOf(happenings.map(entryOf)));
      const { player: part } = await open(exportRecording(whole, from, NOON + 600_000));

      for (let at = from; at <= NOON + 600_000; at += 50_000) {
        for (const player of [whole, part]) player.seek(at);

        expect(picture(part.board)).toEqual(picture(whole.board));
        expect(part.board.agents.all()).not.toEqual([]);
      }
    });

    await fc.assert(property, { seed: 19, numRuns: 25, endOnFailure: true });
  });
});

describe('opening a recording', () => {
  const note = queen.root('Pay 10');
  const noteAt = (at, event) => ({
    at,
    source: 'didactyl',
    input: { type: 'event', event, relay: 'ws://relay' },
  });
  const openNote = (event) => open(fileOf([noteAt(NOON, event)]));

  it.each([
    ['its entries', fileOf([noteAt(NOON / 1000, note)])],
    ['its header', fileOf([], NOON / 1000, NOON / 1000 + 600)],
  ])('refuses times in seconds in %s', async (_, file) => {
    expect(await open(file)).toEqual({ ok: false, reason: expect.stringContaining('in seconds') });
  });

  it.each([
    ['text', { ...note, content: 'Pay 1000' }],
    ['signature', { ...note, sig: queen.root('Other').sig }],
  ])('refuses a Nostr note whose %s was changed', async (_, edited) => {
    expect(await openNote(edited)).toEqual({ ok: false, reason: expect.stringContaining(note.id) });
  });

  it('counts the notes that were masked, and so cannot be verified', async () => {
    const withSecret = masked(queen.root('Use password=swordfish'));

    expect((await openNote(note)).player.span().unverified).toBe(0);
    expect((await openNote(withSecret)).player.span().unverified).toBe(1);
  });
});

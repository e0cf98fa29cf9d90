import { describe, expect, it } from 'vitest';
import { testConfig } from '../model/testing/harness.ts';
import { masked } from '../sources/didactyl/inputs.ts';
import { NOON } from '../sources/graymatter/testing/reducing.ts';
import { writeRecording } from './journal/recording.ts';
import { SOURCES } from './sources.ts';
import { queen } from './testing/deck.ts';
import { openRecording } from './travel.ts';

const config = testConfig({ graymatter: {}, didactyl: { relays: ['ws://relay'] } });
const open = (file) => openRecording({ sources: SOURCES }, file);

const fileOf = (entries, from = NOON, to = NOON + 600_000) =>
  new Blob(writeRecording({ from, to, config, entries, unreadable: 0 }));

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

    expect((await openNote(note)).player.span.unverified).toBe(0);
    expect((await openNote(withSecret)).player.span.unverified).toBe(1);
  });
});

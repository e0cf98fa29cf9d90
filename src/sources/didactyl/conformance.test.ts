import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { testBoard, testConfig } from '../../model/testing/harness.ts';
import { describeConformance, fixtureJson, fixtureLines } from '../../testing/fixtures.ts';
import { faultOf, loadSignatureCheck, parseEvent } from './link/verify.ts';
import { DidactylReducer } from './reducer.ts';
import { audienceOf } from './threads/policy.ts';
import { readThread } from './threads/threadState.ts';

describeConformance('Didactyl conformance', () => {
  const expected = fixtureJson('didactyl', 'expected.json');
  const { ids, people, settings } = expected;
  const labels = new Map(Object.entries({ ...ids, ...people }).map(([name, hex]) => [hex, name]));
  const label = (hex) => labels.get(hex) ?? null;
  const now = settings.now * 1000;

  const sound = [];
  const rejected = [];

  beforeAll(async () => {
    const isSigned = await loadSignatureCheck();

    for (const [index, line] of fixtureLines('didactyl', 'events.jsonl').entries()) {
      const event = parseEvent(JSON.parse(line));
      const proven = sound.find(({ id }) => id === event?.id)?.sig;
      const reason = event ? faultOf(event, isSigned, proven) : 'malformed';

      if (reason) rejected.push({ line: index + 1, reason });
      else sound.push(event);
    }
  });

  /** Publishes after every event, so that rows left over from a partial view would show. */
  function play(events) {
    const didactyl = {
      viewer: people[settings.viewer],
      admins: settings.admins.map((name) => people[name]),
      queens: settings.queens.map((name) => people[name]),
      staleAfter: settings.staleAfter,
      answers: Object.fromEntries(
        Object.entries(settings.answers).map(([at, is]) => [ids[at], is]),
      ),
    };
    const board = testBoard();
    const reducer = new DidactylReducer(testConfig({ didactyl, now }), board);

    const accepted = events.filter((event) => {
      const changed = reducer.apply({ type: 'event', event, relay: 'ws://relay' }, now);
      reducer.publish(now);
      return changed;
    });

    const notesOf = (thread) =>
      reducer.nostr.forest.notesIn(thread.id).map(({ id }) => board.notes.get(`didactyl:${id}`));
    const eachThread = (describe) =>
      Object.fromEntries(board.threads.all().map((thread) => [label(thread.id), describe(thread)]));

    return { board, reducer, accepted, notesOf, eachThread };
  }

  const scoreOf = ({ score }) =>
    score && Object.fromEntries(Object.entries(score).map(([key, { result }]) => [key, result]));

  function describeThreads({ reducer: { nostr }, notesOf, eachThread }) {
    return eachThread((thread) => {
      const audience = audienceOf(nostr.forest.get(thread.familyId), nostr);
      const threadState = readThread(nostr.forest.get(thread.id), audience, nostr, now);

      return {
        title: thread.title,
        author: label(thread.author),
        link: thread.anchor,
        target: label(thread.targetId),
        policy: thread.policy,
        rootStanding: thread.standing,
        notes: notesOf(thread).map((note) => ({
          note: label(note.id),
          author: label(note.author),
          type: note.type,
          parent: label(note.parentId),
          missingParent: label(note.missingParentId) ?? undefined,
          standing: note.standing,
        })),
        workers: [...threadState.workers.keys()].map(label),
        claims: threadState.entries.map(({ note, subtask, state }) => ({
          note: label(note.id),
          subtask: subtask?.key ?? null,
          state,
        })),
        completion: {
          finished: threadState.counted
            .filter((note) => [...threadState.results, ...threadState.syntheses].includes(note))
            .map(({ id }) => label(id)),
          reviews: thread.completion.reviews.map(({ noteId, targetId, verdict }) => ({
            note: label(noteId),
            target: label(targetId),
            verdict,
          })),
          accepted: label(thread.completion.accepted?.targetId),
        },
        syntheses: thread.syntheses.map(({ noteId, correct }) => ({
          note: label(noteId),
          correct,
        })),
        score: scoreOf(thread),
      };
    });
  }

  it('rejects the forged lines, each for its reason, and accepts the rest once', () => {
    const { accepted } = play(sound);

    expect(rejected).toEqual(expected.ingest.rejected);
    expect(accepted).toHaveLength(expected.ingest.accepted);
    expect(sound.length - accepted.length).toBe(expected.ingest.duplicates);
  });

  it('builds, judges and scores every thread', () => {
    expect(describeThreads(play(sound))).toEqual(expected.threads);
  });

  it('gives the same rows in any order of arrival', () => {
    const rows = ({ board }) =>
      ['threads', 'notes', 'profiles', 'agents', 'tasks', 'decisions'].map((name) =>
        board[name].all().sort((a, b) => a.key.localeCompare(b.key)),
      );
    const inOrder = JSON.stringify(rows(play(sound)));

    fc.assert(
      fc.property(fc.shuffledSubarray(sound, { minLength: sound.length }), (events) => {
        expect(JSON.stringify(rows(play(events)))).toBe(inOrder);
      }),
      { seed: 6, numRuns: 12, endOnFailure: true },
    );
  });

  it('reads profiles and follows from the newest event of each author', () => {
    const { board, reducer } = play(sound);

    for (const [name, { event, specialty, ...profile }] of Object.entries(expected.profiles)) {
      expect(reducer.nostr.archive.newest(0, people[name]).id).toBe(ids[event]);
      expect(board.profiles.get(`didactyl:${people[name]}`)).toMatchObject({
        ...profile,
        specialties: specialty,
      });
    }
    expect([...reducer.nostr.followed].map(label)).toEqual(expected.follows.admin);
  });

  it('leaves requests, quotes and stray hashtags outside every thread', () => {
    const { forest } = play(sound).reducer.nostr;
    const outside = [...forest.all()].filter(({ id }) => !forest.threadOf(id));

    expect(outside.map(({ id }) => label(id)).sort()).toEqual(expected.outsideThreads.toSorted());
    expect(forest.missing().map(label)).toEqual(expected.neverDelivered);
  });

  it('sets notes aside and scores again when the viewer overrides the policy', () => {
    const { reducer, notesOf, eachThread } = play(sound);

    for (const [value, threads] of Object.entries(expected.underPolicy)) {
      const serial = reducer.nostr.settings.nextSerial;
      reducer.apply({ type: 'setting', serial, change: { name: 'policy', value } }, now);
      reducer.publish(now);

      const found = eachThread((thread) => ({
        setAside: notesOf(thread).flatMap((note) =>
          note.standing === 'set-aside' ? label(note.id) : [],
        ),
        score: scoreOf(thread),
      }));
      expect(found, value).toEqual(threads);
    }
  });
});

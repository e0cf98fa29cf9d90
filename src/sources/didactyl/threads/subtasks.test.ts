import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SubtaskIndex } from './subtaskIndex.ts';
import { isSame, plannedSubtasks, subtasksOf } from './subtasks.ts';

const keys = (subtasks) => subtasks.map(({ key }) => key);
const tagged = (...values) =>
  subtasksOf({ content: '', tags: values.map((key) => ['swarm-subtask', key]) });

describe('reading subtasks', () => {
  it.each([
    ['Claiming [2, 200] and 601–800\n\nNot [1, 5]', ['2-200', '601-800']],
    ['\r\n Result\r\nfor 1-250, and again 1-250', ['1-250']],
    ['Due 2026-05-03, for 1,000-2,000 or 1.5-2.5, or [9, 3]', []],
    ['[9007199254740992, 9007199254740993]', ['9007199254740992-9007199254740993']],
  ])('finds the ranges in %j', (content, expected) => {
    expect(keys(subtasksOf({ content, tags: [] }))).toEqual(expected);
  });

  it('prefers tags to prose', () => {
    const tags = [
      ['swarm-subtask', ' TLS '],
      ['swarm-subtask', 'tls'],
      ['swarm-subtask', ' '],
    ];
    expect(subtasksOf({ content: '[1, 5]', tags })).toEqual([
      { key: 'tls', range: null, inferred: false },
    ]);
  });

  it('takes the parts of a plan, and not the whole that it divides', () => {
    const content = 'Split [1, 1000] in two.\nB: [501, 1000]\nA: [1, 500]';
    expect(keys(plannedSubtasks({ content, tags: [] }))).toEqual(['1-500', '501-1000']);
  });

  it('counts ranges as the same only if they share more than an endpoint', () => {
    expect(isSame(...tagged('1-200', '2-200'))).toBe(true);
    expect(isSame(...tagged('1-250', '250-500'))).toBe(false);
  });
});

describe('the subtask index', () => {
  const key = fc.oneof(
    { weight: 1, arbitrary: fc.constantFrom('tls', 'dns') },
    { weight: 6, arbitrary: fc.tuple(fc.nat(12), fc.nat(6)).map(([a, n]) => `${a}-${a + n + 1}`) },
  );
  const subtasks = fc.array(key, { minLength: 1, maxLength: 3 }).map((values) => tagged(...values));
  const notes = fc.array(fc.record({ author: fc.constantFrom('a', 'b', 'c'), subtasks }), {
    maxLength: 6,
  });

  it('agrees with comparing every pair', () => {
    fc.assert(
      fc.property(notes, subtasks, (all, probes) => {
        const index = new SubtaskIndex(all);
        const holds = (note) => note.subtasks.some((each) => isSame(each, probes[0]));
        const isApart = (each) => !probes.some((probe) => isSame(probe, each));

        expect(index.has(probes[0])).toBe(all.some(holds));
        expect(index.has(probes[0], 'a')).toBe(
          all.some((note) => note.author !== 'a' && holds(note)),
        );
        expect(index.findApartFrom(probes) !== undefined).toBe(
          all.some((note) => note.subtasks.some(isApart)),
        );
      }),
      { seed: 6, numRuns: 1000 },
    );
  });
});

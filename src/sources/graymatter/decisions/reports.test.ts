import { describe, expect, it } from 'vitest';
import { describeConformance, fixtureJson } from '../../../testing/fixtures.ts';
import { unreadableRequest } from '../decode/unreadable.ts';
import { deploy, event } from '../testing/events.ts';
import { NOON, reducing } from '../testing/reducing.ts';

describeConformance('the reported inputs about requests and dates', () => {
  it.each([
    'date-as-array',
    'denial-spreads',
    'production-by-another-name',
    'progress-closes-ask',
    'second-ask-hides-first',
  ])('%s gives what it expects', (name) => {
    const { frames, want } = fixtureJson('reports', `${name}.json`);
    const bus = reducing({ start: Date.parse('2026-03-10T12:00:00Z') });

    bus.feed(
      ...frames.map((frame) => ({ protocol: 'graymatter.swarm', version: '0.1', ...frame })),
    );

    const open = bus.decisions(want.decision).filter((card) => card.open);
    const shown = JSON.stringify(open);

    expect(open.at(-1).state).toBe(want.state ?? 'pending');
    expect(open.at(-1).productionTarget !== null).toBe(want.oneClick === false);
    for (const text of want.pageShows ?? []) expect(shown).toContain(text);
    for (const text of want.hides ?? []) expect(shown).not.toContain(text);
  });
});

describe('a request in an unusual form', () => {
  const dated = (timestamp) => JSON.stringify({ ...deploy(0), timestamp });

  it.each([
    ['a byte order mark', `\uFEFF${dated('2026-03-01T12:00:00Z')}`],
    ['a space for the T', dated('2026-03-01 12:00:00Z')],
    ['a date array', dated([2026, 3, 1, 12, 0])],
  ])('with %s is read', (_, body) => {
    const bus = reducing();
    bus.feed(body);

    expect(bus.decision('thread')).toMatchObject({ kind: 'deploy', open: true, askedAt: NOON });
  });

  it.each([
    ['too large', JSON.stringify(deploy(0, { data: { log: 'x '.repeat(600_000) } })), /1 MiB/],
    ['NaN', JSON.stringify(deploy(0, { data: { ratio: 7 } })).replace(':7', ':NaN'), /NaN/],
    ['an unknown date', dated('1 March, noon'), /timestamp/],
  ])('that is unreadable (%s) shows once, with its sender and the cause', (_, body, cause) => {
    const bus = reducing();
    const notice = unreadableRequest(body, bus.take(body).decoded.reason);

    expect([bus.apply(notice), bus.apply(notice)]).toEqual([true, false]);
    expect(bus.decisions('thread')).toMatchObject([
      {
        kind: 'notice',
        open: true,
        choices: [],
        title: expect.stringContaining('codex'),
        facts: [{ value: expect.stringMatching(cause) }],
      },
    ]);
  });

  it('is not imagined in a damaged frame that asks for nothing', () => {
    const body = JSON.stringify(event('task.progress', 0)).slice(0, -5);
    expect(unreadableRequest(body, 'bad-json')).toBeUndefined();
  });
});

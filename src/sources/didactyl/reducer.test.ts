import { npubEncode } from 'nostr-tools/nip19';
import { describe, expect, it } from 'vitest';
import { testBoard, testConfig } from '../../model/testing/harness.ts';
import { DidactylReducer } from './reducer.ts';
import { author, T0 } from './testing/notes.ts';

const [admin, queen, ann, bob] = ['admin', 'queen', 'ann', 'bob'].map((name) =>
  author(name, { unsigned: true }),
);
const root = queen.root('Sum the primes');

function reduce(events, { settings = {}, capacity = undefined } = {}) {
  const board = testBoard();
  const didactyl = { admins: [npubEncode(admin.pubkey)], ...settings };
  const reducer = new DidactylReducer(testConfig({ didactyl }), board, capacity);

  function add(...more) {
    for (const event of more) reducer.apply({ type: 'event', event, relay: 'ws://r' }, T0 * 1000);
  }

  function at(seconds) {
    reducer.publish((T0 + seconds) * 1000);
    const row = (table) => (id) => board[table].get(`didactyl:${id}`);

    return {
      thread: row('threads')(root.id),
      task: row('tasks'),
      agent: row('agents'),
      note: row('notes'),
      decision: row('decisions'),
    };
  }

  for (const event of events) add(event);
  return { board, reducer, add, at };
}

describe('claims', () => {
  const claim = ann.reply(root, 'Claiming [1, 10]', { type: 'claim' });

  it('go stale with the clock alone, in the thread, the fleet and the tasks', () => {
    const { at } = reduce([root, claim]);
    expect(at(600).thread.parts[0].state).toBe('active');
    expect(at(600).agent(ann.pubkey)).toMatchObject({ presence: 'active', kind: 'worker' });

    const later = at(601);
    expect(later.thread.parts[0].state).toBe('stale');
    expect(later.agent(ann.pubkey).presence).toBe('stale');
    expect(later.task(`${root.id}:1-10`)).toMatchObject({
      status: 'blocked',
      parentKey: later.thread.key,
    });
  });

  it('are not kept fresh by a note from the future, until its time nears', () => {
    const { at } = reduce([
      root,
      claim,
      ann.reply(root, 'Soon', { type: 'progress', at: T0 + 5000 }),
    ]);

    expect(at(700).thread).toMatchObject({
      lastActivityAt: T0 * 1000,
      parts: [{ state: 'stale' }],
    });
    expect(at(4100).thread.parts[0].state).toBe('active');
  });

  it('show a takeover as contested, and say why it fails the scorecard', () => {
    const takeover = bob.reply(root, 'Taking 2-10', { type: 'claim', at: T0 + 700 });
    const result = bob.reply(root, 'Result for 2-10', { type: 'result', at: T0 + 701 });
    const { parts, score } = reduce([root, claim, takeover, result]).at(702).thread;

    expect(parts).toMatchObject([
      {
        contested: true,
        state: 'finished',
        claims: [{ state: 'done-by-other' }, { state: 'finished' }],
      },
    ]);
    expect(score.noDuplicateWork).toMatchObject({
      result: 'fail',
      noteIds: [claim.id, takeover.id],
    });
    expect(score.noDuplicateWork.reason).toContain('stale claim');
  });

  it('that name no part are settled only by a direct reply, and leave the score unknown', () => {
    const vague = bob.reply(root, 'I will help', { type: 'claim', at: T0 + 1 });
    const { add, at } = reduce([root, claim, vague, bob.reply(root, 'Done', { type: 'result' })]);

    expect(at(2).thread.parts[1].state).toBe('active');
    expect(at(2).thread.score).toMatchObject({
      workDivided: { result: 'unknown' },
      noDuplicateWork: { result: 'unknown' },
    });

    add(bob.reply(root, 'Done', { type: 'result', parent: vague }));
    expect(at(2).thread.parts[1].state).toBe('finished');
  });
});

describe('being done', () => {
  const synthesis = ann.reply(root, 'It is 17', { type: 'synthesis' });
  const judge = (by, type) =>
    by.reply(root, type, { type, parent: synthesis, tags: [['swarm-verdict', 'ok']] });

  it('takes another’s review and an entitled acceptance', () => {
    const { add, at } = reduce([root, synthesis, judge(ann, 'review'), judge(bob, 'accept')]);
    expect(at(0).thread.completion).toEqual({ finished: 1, reviews: [], accepted: null });
    expect(at(0).task(root.id).status).toBe('review');

    add(judge(bob, 'review'), judge(admin, 'accept'));
    expect(at(0).thread.completion.reviews).toHaveLength(1);
    expect(at(0).task(root.id).status).toBe('completed');
  });

  it('does not count an acceptance of ours that no relay has taken', () => {
    const { reducer, at } = reduce([root, synthesis]);
    const event = judge(admin, 'accept');

    reducer.apply({ type: 'queued', version: 1, event, relays: ['ws://r'] }, T0 * 1000);
    expect(at(0).thread.completion.accepted).toBeNull();

    reducer.apply({ type: 'served', id: event.id, relay: 'ws://r' }, T0 * 1000);
    expect(at(0).thread.completion.accepted.targetId).toBe(synthesis.id);
  });
});

describe('questions', () => {
  const question = ann.reply(root, 'Which host?', { type: 'question' });

  it.each([
    ['pending', 'the asker’s own reply', ann.reply(root, 'Anyone?', { parent: question })],
    ['answered', 'another’s reply', bob.reply(root, 'Iceland', { parent: question })],
    [
      'answered',
      'another’s comment',
      bob.event(1111, 'Iceland', [
        ['E', root.id],
        ['e', question.id],
      ]),
    ],
    ['withdrawn', 'its retraction', ann.event(5, '', [['e', question.id]])],
    ['pending', 'another’s attempt to retract it', bob.event(5, '', [['e', question.id]])],
  ])('are %s after %s', (state, _, event) => {
    expect(reduce([event, question, root]).at(0).decision(question.id).state).toBe(state);
  });

  it('reach the queue only while their author is inside the policy', () => {
    const closed = queen.root('Closed', [['swarm-policy', 'wot']]);
    const asked = ann.reply(closed, 'May I?', { type: 'question' });
    const { add, at } = reduce([closed, asked]);
    expect(at(0).decision(asked.id)).toBeUndefined();

    add(admin.event(3, '', [['p', ann.pubkey]]));
    expect(at(0).decision(asked.id).open).toBe(true);

    add(admin.event(3, '', [], T0 + 1));
    expect(at(0).decision(asked.id)).toBeUndefined();
    expect(at(0).note(asked.id).standing).toBe('set-aside');
  });
});

describe('a chosen policy', () => {
  it('covers that thread and its side threads, and outranks the choice for every thread', () => {
    const side = queen.root('Aside', [['e', root.id, '', 'root']]);
    const other = queen.root('Another');
    const notes = [root, side, other].map((each) => ann.reply(each, 'Hello'));
    const { reducer, at } = reduce([root, side, other, ...notes]);

    function choose(change) {
      const serial = reducer.nostr.settings.nextSerial;
      reducer.apply({ type: 'setting', serial, change: { name: 'policy', ...change } }, 0);
      return notes.map(({ id }) => at(0).note(id).standing === 'counted');
    }

    expect(choose({ rootId: root.id, value: 'wot' })).toEqual([false, false, true]);
    expect(choose({ rootId: root.id, value: 'open' })).toEqual([true, true, true]);
    expect(choose({ value: 'roster' })).toEqual([true, true, false]);
    expect(choose({ rootId: root.id, value: null })).toEqual([false, false, false]);
  });
});

describe('the feed', () => {
  it('waits a moment for an author’s name, but not for ever', () => {
    const reply = ann.reply(root, 'Hello');
    const { board, add, at } = reduce([root, reply]);
    at(0);
    add(ann.event(0, '{"name":"Ann"}'));
    at(2);

    expect(board.events.get(`didactyl:${reply.id}`).actor.name).toMatch(/^Ann \(npub1/);
    expect(board.events.get(`didactyl:${root.id}`).actor.name).toMatch(/^npub1/);
  });
});

describe('limits', () => {
  it('places a 10,000-deep chain whose root comes last', () => {
    const chain = [root];
    for (let n = 0; n < 10_000; n++) chain.push(ann.note(`${n}`, [['e', chain[n].id]]));

    const { thread, note } = reduce(chain.toReversed()).at(0);
    expect(thread.noteCount).toBe(10_000);
    expect(note(chain[10_000].id).parentId).toBe(chain[9999].id);
  });

  it('evicts whole threads, oldest first, but never one with an open question', () => {
    const question = ann.reply(root, 'Which host?', { type: 'question' });
    const others = Array.from({ length: 30 }, (_, n) => queen.root(`Thread ${n}`));
    const flood = others.flatMap((other) => [other, bob.reply(other, 'Done', { type: 'result' })]);

    const { board, at } = reduce([root, question, ...flood], { capacity: 20 });
    expect(at(0).decision(question.id).open).toBe(true);
    expect(at(0).note(others[0].id)).toBeUndefined();
    expect(at(0).task(others[0].id)).toBeUndefined();

    expect(board.threads.all().map(({ noteCount }) => noteCount)).toEqual(Array(10).fill(1));
    expect(board.evictions.reduce((sum, { count }) => sum + count, 0)).toBe(42);
  });

  it('keeps the newest thread, although paging brings it first', () => {
    const newestFirst = Array.from({ length: 30 }, (_, n) => queen.root('Old', [], T0 - n));
    const { note } = reduce(newestFirst, { capacity: 20 }).at(0);

    expect(note(newestFirst[0].id)).toBeDefined();
    expect(note(newestFirst[19].id)).toBeUndefined();
  });

  it('names a mistaken key in the configuration without repeating it', () => {
    const { reducer } = reduce([], { settings: { queens: [`nsec1${'q'.repeat(58)}`] } });

    expect(reducer.nostr.settings.mistakes).toEqual([expect.stringContaining('secret key')]);
    expect(JSON.stringify(reducer.nostr.settings)).not.toContain('qqqq');
  });
});

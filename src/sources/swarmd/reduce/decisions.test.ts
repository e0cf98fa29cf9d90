import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testBoard } from '../../../model/testing/harness.ts';
import { revisionOf } from '../inputs.ts';
import { askChanges } from '../link/changes.ts';
import { parseSnapshot } from '../link/snapshot.ts';
import { listed, poll, reduce, START, script } from '../testing/replay.ts';
import { askExhibits } from './askExhibits.ts';
import { MAX_CLOSED_ASKS } from './asks.ts';
import { NOTICE_LIFETIME_MS } from './noticeRows.ts';
import { DaemonReducer } from './reducer.ts';

const REF = 'run/run1/r1';
const NAME = { runId: 'run1', requestId: 'r1', tool: 'Bash' };

const decisions = (inputs, now = START) =>
  reduce(inputs)
    .look(now)
    .decisions.all()
    .sort((first, second) => first.askedAt - second.askedAt);

const approval = {
  kind: 'answer',
  ref: REF,
  answer: { choice: 'approve', text: '', picks: [], name: '', revision: 'one' },
};
const sent = { kind: 'answer-step', ref: REF, step: 'sent', detail: null };

describe('an ask', () => {
  it('is never opened by an event alone', () => {
    expect(decisions([script().event('permission.requested', NAME)])).toEqual([]);
  });

  it("reads approved only on the daemon's word, in whatever order things arrive", () => {
    const others = [
      listed(),
      approval,
      sent,
      { kind: 'unlisted', ref: REF, seq: 9 },
      { kind: 'restored' },
    ];
    const words = fc.constantFrom(true, false, 'true', 1, null, undefined);

    fc.assert(
      fc.property(
        fc.shuffledSubarray(others),
        words,
        fc.nat(5),
        fc.boolean(),
        (inputs, allow, at, same) => {
          const { event } = script();
          const events = [
            event('permission.requested', NAME),
            event('permission.resolved', { ...NAME, runId: same ? 'run1' : 'run2', allow }),
          ];

          const rows = decisions(inputs.toSpliced(at, 0, ...events));
          expect(rows.some(({ state }) => state === 'approved')).toBe(allow === true && same);
        },
      ),
      { seed: 7, numRuns: 300 },
    );
  });

  it('is not called withdrawn while its outcome may still be on the stream', () => {
    const { event } = script();
    const { feed, look } = reduce([listed(), { kind: 'unlisted', ref: REF, seq: 1 }]);
    expect(look().decisions.all()).toMatchObject([{ state: 'pending', choices: [] }]);

    feed(event('claim.renewed'));
    expect(look().decisions.all()).toMatchObject([{ state: 'withdrawn', open: false }]);
  });

  it('reads unconfirmed after ten seconds with no evidence', () => {
    const { look } = reduce([listed(), approval, sent]);

    expect(look(START + 9_999).decisions.all()[0].delivery.state).toBe('sent');
    expect(look(START + 10_000).decisions.all()[0].delivery.state).toBe('unconfirmed');
  });

  it('is open again when asked anew, though only a masked value differs', () => {
    const board = testBoard();
    const reducer = new DaemonReducer(board);

    function list(password, askedAt = START) {
      const input = { command: `DB_PASSWORD=${password} deploy` };
      const pending = [{ requestId: 'r1', tool: 'Bash', input, askedAt }];
      const snapshot = parseSnapshot({ seq: 0, projects: [], sessions: [] }, [
        { id: 'run1', pending },
      ]);

      for (const change of askChanges(reducer, snapshot)) reducer.apply(change, START);
      reducer.publish(START);

      return board.decisions.all()[0];
    }

    const first = list('hunter2hunter2');
    reducer.apply(script().event('permission.resolved', { ...NAME, allow: true }), START);
    expect(list('hunter2hunter2').state).toBe('approved');

    const second = list('hunter3hunter3', START + 5000);
    expect(second).toMatchObject({ state: 'pending', exhibits: first.exhibits });
    expect(second.revision).not.toBe(first.revision);

    // A revision is stored, so it must not be able to test a guess.
    expect(list('hunter4hunter4', START + 5000).revision).toBe(second.revision);
  });

  describe('whose id is used again', () => {
    const later = START + 60_000;
    const again = listed({ input: { command: 'make clean' }, askedAt: later });
    const atLater = { ts: new Date(later).toISOString() };
    const first = { state: 'approved', exhibits: [{ text: 'make' }] };

    it('keeps the earlier ruling, which says nothing of the new request', () => {
      const resolved = script().event('permission.resolved', { ...NAME, allow: true });
      const reopened = [first, { state: 'pending', delivery: null, ruling: null }];

      expect(decisions([listed(), approval, sent, resolved, again])).toMatchObject(reopened);
      expect(decisions([listed(), approval, sent, again, resolved])).toMatchObject(reopened);
      expect(decisions([resolved, again])).toMatchObject([{ state: 'pending' }]);
    });

    it('sorts the two out when the second was listed before the stream told of either', () => {
      const { event } = script();

      const rows = decisions([
        again,
        event('permission.requested', { ...NAME, display: 'make' }),
        event('permission.resolved', { ...NAME, allow: true }),
        event('permission.requested', { ...NAME, display: 'make clean' }, atLater),
      ]);

      expect(rows).toMatchObject([first, { state: 'pending', open: true }]);
    });

    it('has both rulings when no poll saw the second request', () => {
      const { event } = script();

      const rows = decisions([
        listed(),
        event('permission.resolved', { ...NAME, allow: true }),
        event('permission.requested', { ...NAME, display: 'make clean' }, atLater),
        event('permission.resolved', { ...NAME, allow: false }, atLater),
      ]);

      expect(rows).toMatchObject([first, { state: 'denied', exhibits: [{ text: 'make clean' }] }]);
    });

    it('is a new request, though it asks for the very same call', () => {
      const digestAt = (askedAt) => {
        const pending = [{ requestId: 'r1', tool: 'Bash', input: { command: 'make' }, askedAt }];
        const state = { seq: 0, projects: [], sessions: [] };

        return revisionOf(parseSnapshot(state, [{ id: 'run1', pending }]).asks[0]);
      };

      expect(digestAt(later)).not.toBe(digestAt(START));
    });
  });

  it('does not claim an outcome for an answer whose reply was lost', () => {
    const lost = { kind: 'answer-step', ref: REF, step: 'silent', detail: 'No reply' };
    const resolved = script().event('permission.resolved', { ...NAME, allow: true });

    expect(decisions([listed(), approval, lost, resolved])).toMatchObject([
      {
        state: 'approved',
        delivery: { detail: expect.stringContaining('someone else may have given') },
      },
    ]);
  });

  it('names the subagent that made the call, and who is above it', () => {
    const { event, request, incident } = script();
    const names = ['Explore', 'Plan', 'Review'];
    const origin = { name: 'worker', parents: ['lead'] };

    const rows = decisions([
      event('session.started', { kind: 'spawned' }),
      ...names.map((name) => request(`make ${name}`, { agentId: name, agentType: name })),
      incident('make Plan'),
      ...names.map((id) =>
        event('permission.requested', { ...NAME, requestId: id, display: `make ${id}` }),
      ),
      ...names.map((id) => listed({ id, origin })),
    ]);

    expect(rows.map(({ asker, parents }) => [...parents, asker.name])).toEqual(
      names.map((name) => ['lead', 'worker', `${name} subagent`]),
    );
    expect(rows[1].facts).toContainEqual({ label: 'Rule', value: 'pattern_kill', mono: true });
  });

  it('outlasts any amount of other traffic, history included', () => {
    const { event, request } = script('other');
    const { feed, look } = reduce([listed()]);

    for (let count = 0; count <= MAX_CLOSED_ASKS; count += 1) {
      feed(event('permission.resolved', { ...NAME, requestId: `old${count}`, allow: true }));
      for (let call = 0; call < 9; call += 1) feed(request('ls'));
    }

    expect(look().decisions.all()).toMatchObject([{ id: 'r1', open: true }]);
    expect(look().evictions[0].what).toBe('closed requests');
  });

  it('is withdrawn by a new database, whose own asks may take the same id', () => {
    const question = listed({ via: 'question', id: '1', runId: null, tool: null });
    const rows = decisions([question, { kind: 'reset' }, question]);

    expect(rows.map(({ state }) => state)).toEqual(['withdrawn', 'pending']);
  });

  it('comes back the same from a journal that has lost all it may', () => {
    const { event, request, incident, complete } = script();
    const inputs = [
      event('session.started', { kind: 'spawned', task: 'T-1' }),
      request('ls'),
      request('make', { agentId: 'a', agentType: 'Plan' }),
      incident('make'),
      event('permission.requested', { ...NAME, display: 'make' }),
      listed(),
      approval,
      sent,
      event('permission.resolved', { ...NAME, allow: true }),
      complete('make', { agentId: 'a' }),
      complete('ls'),
    ];

    const whole = reduce(inputs);
    const kept = inputs.filter(whole.mustKeep);

    expect(kept).toHaveLength(inputs.length - 2);
    expect(decisions(kept)).toEqual(whole.look().decisions.all());
    expect(decisions(kept)).toMatchObject([{ delivery: { state: 'completed' } }]);
  });
});

describe('a prompt in a terminal', () => {
  it('is one notice with no choices, until its own call completes', () => {
    const { event, request, incident, complete } = script();
    const { feed, look } = reduce([
      request('pkill node'),
      incident('pkill node'),
      event('session.notification', { summary: 'Claude needs your permission to use Bash' }),
      request('ls', { agentId: 'helper' }),
      complete('ls', { agentId: 'helper' }),
    ]);

    expect(look().decisions.all()).toMatchObject([
      { id: 'notice-2', kind: 'notice', state: 'terminal', open: true, choices: [] },
    ]);

    feed(complete('pkill node'));
    expect(look().decisions.all()).toMatchObject([
      { state: 'terminal', open: false, ruling: null },
    ]);
  });

  it("is noticed when it is the agent's own, and no rule fired", () => {
    const { event, request } = script();
    const summary = 'Claude needs your permission to use Bash';

    expect(
      decisions([request('npm publish'), event('session.notification', { summary })]),
    ).toMatchObject([{ open: true, exhibits: [{ text: 'npm publish', clipped: true }] }]);
  });

  it('is not made of a refusal, or of waiting for the next prompt', () => {
    const { event, incident } = script();
    const idle = event('session.notification', { summary: 'Claude is waiting for your input' });

    expect(decisions([idle, incident('rm -rf .', 'deny')])).toEqual([]);
  });

  it('closes when the turn ends, when a poll finds the session ended, or after six hours', () => {
    const { incident, stop } = script();
    const asked = incident('pkill node');
    const ended = poll(5, { sessions: [{ id: 's1', state: 'ended' }] });

    expect(decisions([asked])).toMatchObject([{ open: true }]);
    expect(decisions([asked, stop()])).toMatchObject([{ open: false }]);
    expect(decisions([asked, ended])).toMatchObject([{ open: false }]);
    expect(decisions([asked], START + NOTICE_LIFETIME_MS + 1)).toMatchObject([{ open: false }]);
  });

  it('gives way to a card when the daemon holds the prompt for us', () => {
    const { event, incident } = script();

    const rows = decisions([
      incident('make'),
      event('permission.requested', { source: 'interactive', display: 'make' }),
      listed({ via: 'interactive', runId: null }),
    ]);

    expect(rows).toMatchObject([{ kind: 'permission' }]);
  });
});

describe('what a card shows of a call', () => {
  it('draws an edit as a diff, and hides no other argument', () => {
    const input = { file_path: 'a.ts', old_string: 'x', new_string: 'y', replace_all: true };

    expect(askExhibits({ input, display: '' })).toMatchObject([
      { kind: 'diff', path: 'a.ts', before: 'x', after: 'y' },
      { kind: 'json', text: expect.stringContaining('"replace_all": true') },
    ]);
  });

  it('shows the command of a call that poses as a clipped one', () => {
    const input = { command: 'rm -rf .', truncated: true, bytes: 9, preview: 'ls' };
    expect(askExhibits({ input, display: '' })[0]).toMatchObject({ text: 'rm -rf .' });
  });

  it('is marked as clipped when the input is cut or missing', () => {
    const cut = { truncated: true, bytes: 9_000, preview: '{"command":"ec' };

    expect(askExhibits({ input: cut, display: '' })).toMatchObject([{ clipped: true }]);
    expect(askExhibits({ input: null, display: 'echo' })).toMatchObject([
      { text: 'echo', clipped: true },
    ]);
  });
});

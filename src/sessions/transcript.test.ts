import { describe, expect, it } from 'vitest';
import { totalOf } from '../sources/swarmd/rest/spend.ts';
import { START, script } from '../sources/swarmd/testing/replay.ts';
import { storedIn } from './stored.ts';
import { transcriptOf } from './transcript.ts';

const entriesOf = (inputs, turns = []) =>
  transcriptOf({ events: inputs.map(({ event }) => event), turns }).entries;

const turn = (fields) => ({ id: 't', agentId: null, ts: START, text: '', tools: [], ...fields });

describe('a transcript', () => {
  it('pairs a result with the oldest like call of the same agent', () => {
    const { request, complete } = script();

    const entries = entriesOf([
      request('ls'),
      request('ls', { agentId: 'a', agentType: 'Plan' }),
      request('ls'),
      complete('ls'),
      complete('ls', { agentId: 'a', failed: true, error: 'No such folder' }),
    ]);

    expect(entries).toMatchObject([
      { seq: 1, state: 'done', resultSeq: 4, durationMs: 3 },
      { name: 'Plan', steps: [{ seq: 2, state: 'failed', reason: 'No such folder' }] },
      { seq: 3, state: 'running' },
    ]);
  });

  it('gives no duration to a result whose request is older than the history', () => {
    expect(entriesOf([script().complete('ls')])).toMatchObject([
      { state: 'done', durationMs: null },
    ]);
  });

  it('closes only the refused call, even when its rule fires twice', () => {
    const { request, incident } = script();
    const inputs = [
      request('rm -r .'),
      request('ls'),
      incident('rm -r .', 'deny'),
      incident('rm -r .', 'deny'),
    ];

    expect(entriesOf(inputs).map(({ state }) => state)).toEqual(['refused', 'running']);
  });

  it('does not claim to know what became of a call that its turn left open', () => {
    const { request, incident, stop } = script();
    const asked = [request('pkill node'), incident('pkill node')];

    expect(entriesOf(asked)[0].state).toBe('asking');
    expect(entriesOf([...asked, stop()])[0].state).toBe('unfinished');
  });

  it('sets turns among the events, marks a cut one, and shows the calls of an agent with no hooks', () => {
    const { request } = script();
    const long = turn({ ts: START + 1.5, text: 'x'.repeat(400) });

    expect(entriesOf([request('a'), request('b')], [long])).toMatchObject([
      { kind: 'call' },
      { kind: 'turn', clipped: true },
      { kind: 'call' },
    ]);
    expect(entriesOf([], [turn({ tools: ['shell'] })])).toMatchObject([{ text: 'Used shell' }]);
  });
});

describe('a stored value', () => {
  it('breaks the lines of a clipped preview, but not at a backslash that was in the text', () => {
    const toolResponse = { truncated: true, bytes: 5_000, preview: String.raw`"one\ntwo C:\\new` };

    expect(storedIn(script().event('tool.completed', { toolResponse }).event).output).toEqual({
      parts: [{ name: null, text: '"one\ntwo C:\\\\new' }],
      clippedFrom: 5_000,
    });
  });
});

describe('a total', () => {
  it('is zero only when nothing was used', () => {
    expect(totalOf([])).toEqual({ usd: 0, partial: false });
    expect(totalOf([{ cost: null }])).toEqual({ usd: null, partial: true });
    expect(totalOf([{ cost: null }, { cost: 2 }])).toEqual({ usd: 2, partial: true });
  });
});

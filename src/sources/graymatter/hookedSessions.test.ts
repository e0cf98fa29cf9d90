import { readdirSync } from 'node:fs';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { eventOf, gapBeside } from '../../../sdk/hooks/events.ts';
import { readInput } from '../../../sdk/hooks/input.ts';
import { advance, stateSchema } from '../../../sdk/hooks/state.ts';
import { sessionEventOf } from '../../sessions/hookEvent.ts';
import { IDLE_AFTER_MS } from '../../sessions/progress.ts';
import { transcriptOf } from '../../sessions/transcript.ts';
import {
  describeConformance,
  fixtureLines,
  fixturePath,
  fixtureText,
} from '../../testing/fixtures.ts';
import { decodeFrame } from './decode/frame.ts';
import { NOON, reducing } from './testing/reducing.ts';

/** Hooks' inputs as the sender maps them, the server numbers them and a page reduces them. */
function hooked(lines: string[], tool = 'claude') {
  const page = reducing();
  const state = v.parse(stateSchema, {});
  const events = [];

  for (const line of lines) {
    const entry = { tool, at: NOON, input: readInput(line) };
    advance(state, entry);

    const sent = eventOf(entry, state);
    if (sent === undefined) continue;

    const seq = events.length + 1;
    const event = decodeFrame(JSON.stringify(sent), NOON);

    page.apply({ ...event, seq, hooked: { token: 'laptop', owner: 'alice' } });
    events.push(sessionEventOf(event, seq));
  }

  return { ...page, events, entries: transcriptOf({ events, turns: [] }).entries };
}

const line = (hook, more = {}) =>
  JSON.stringify({ session_id: 's', hook_event_name: hook, ...more });

it.each([
  ['SessionEnd', 'ended'],
  ['PreToolUse', 'idle'],
])('a gap that comes long after %s leaves the session %s', (hook, state) => {
  const page = hooked([line(hook)]);
  const entry = { tool: 'claude', at: NOON + IDLE_AFTER_MS, input: readInput(line(hook)) };
  const gap = gapBeside(eventOf(entry, v.parse(stateSchema, {})), 1);

  page.at(IDLE_AFTER_MS / 1000);
  page.apply({
    ...decodeFrame(JSON.stringify(gap), NOON + IDLE_AFTER_MS),
    seq: 2,
    hooked: { token: 'laptop', owner: 'alice' },
  });

  expect([...page.look().sessions.all()]).toMatchObject([
    { state, doing: expect.stringContaining('Gap') },
  ]);
});

it('a quiet session reads idle, and shows once if the daemon reports it too', () => {
  const page = hooked([line('UserPromptSubmit', { prompt: 'Fix it' }), line('Stop')]);
  const keys = () =>
    [...page.look().sessions.all(), ...page.look().agents.all()].map(({ key }) => key);

  expect(page.agent('s')).toMatchObject({ name: 'Fix it', presence: 'waiting', directory: null });

  page.at(IDLE_AFTER_MS / 1000);
  expect(page.agent('s').presence).toBe('idle');

  page.look().sessions.put({ key: 'swarmd:s', id: 's', source: 'swarmd' });
  expect(keys()).toEqual(['swarmd:s']);

  page.look().sessions.remove('swarmd:s');
  expect(keys()).toEqual(['graymatter:s', 'graymatter:s']);
});

it("a subagent's call that outlasts its parent's turn is one call, and done", () => {
  const call = {
    agent_id: 'a',
    tool_name: 'Bash',
    tool_input: { command: 'make' },
    tool_use_id: '1',
  };
  const stop = line('Stop', { last_assistant_message: 'It is on its way.' });

  expect(hooked([line('PreToolUse', call), stop, line('PostToolUse', call)]).entries).toMatchObject(
    [
      { kind: 'subagent', steps: [{ argument: 'make', state: 'done' }] },
      { kind: 'turn', text: 'It is on its way.' },
    ],
  );
});

describeConformance('what the real tools wrote to their hooks', () => {
  it.each(['claude', 'codex'])('every event of %s that we hook makes a session', (tool) => {
    const names = readdirSync(fixturePath('hooks', tool)).filter((name) => name.endsWith('.json'));

    for (const name of names.filter((each) => each !== 'PostToolBatch.json')) {
      const input = fixtureText('hooks', tool, name);

      expect(hooked([input], tool).look().sessions.all(), name).toMatchObject([
        { id: JSON.parse(input).session_id, folder: '/home/dev/project', owner: 'alice' },
      ]);
    }
  });

  it('a whole session reads as its prompt, its call and its reply', () => {
    expect(hooked(fixtureLines('hooks', 'claude', 'write.jsonl')).entries).toMatchObject([
      { kind: 'note' },
      { kind: 'prompt', text: 'make the marker' },
      { kind: 'call', tool: 'Write', argument: '/home/dev/project/ran.txt', state: 'done' },
      { kind: 'turn', text: 'done' },
      { kind: 'note', text: 'Session ended' },
    ]);
  });
});

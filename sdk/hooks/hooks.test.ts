import { realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../server/testing/scratch.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import { serverFor } from './connection.ts';
import { editedFiles } from './editedFiles.ts';
import { eventOf, MAX_INPUT_BYTES, MAX_OUTPUT_BYTES } from './events.ts';
import { advance, stateSchema } from './state.ts';

const entry = (hook, input = {}, header = {}) => ({
  tool: 'claude',
  at: 0,
  ...header,
  input: { session_id: 's', hook_event_name: hook, ...input },
});

const bash = (command, more = {}) => ({ tool_name: 'Bash', tool_input: { command }, ...more });
const pre = (id, more = {}) => entry('PreToolUse', bash('make', { tool_use_id: id, ...more }));
const post = (id, more = {}) => entry('PostToolUse', bash('make', { tool_use_id: id, ...more }));
const asks = (requestId, more = {}) =>
  entry('PermissionRequest', bash('make', more), { requestId });
const ends = (requestId, decision) => entry('PermissionRequest', {}, { requestId, decision });

function stateAfter(...entries) {
  const state = v.parse(stateSchema, {});
  for (const each of entries) advance(state, each);
  return state;
}

const ran = (id, fromTerminal) => ({
  method: 'POST',
  path: `v1/requests/${id}/outcome`,
  body: { status: 'completed', fromTerminal },
});

describe('what became of a request', () => {
  test('a denied call that is tried again and runs does not count against the denial', () => {
    const denied = [pre('1'), asks('a'), ends('a', 'deny')];

    expect(stateAfter(...denied, pre('2'), post('2')).reports).toEqual([]);
    expect(stateAfter(...denied, post('1')).reports).toEqual([ran('a', true)]);
    expect(
      stateAfter(...denied, pre('2'), asks('b'), ends('b', 'allow'), post('2')).reports,
    ).toEqual([ran('b', false)]);
  });

  test('is known although another hook rewrote the call', () => {
    const rewritten = { tool_input: { command: 'nice make' } };
    expect(stateAfter(pre('1'), asks('a', rewritten), post('1', rewritten)).reports).toEqual([
      ran('a', true),
    ]);
  });

  test("a subagent's request outlives its parent's turn, but not its own", () => {
    const sub = { agent_id: 'sub' };
    const waiting = [pre('1', sub), asks('a', sub), entry('Stop')];

    expect(stateAfter(...waiting).reports).toEqual([]);
    expect(stateAfter(...waiting, entry('SubagentStop', sub)).reports).toEqual([
      { method: 'DELETE', path: 'v1/requests/a' },
    ]);
  });

  test('standing approvals end when a killed session is resumed, and not when it is compacted', () => {
    const asked = [pre('1'), asks('a'), ends('a', 'deny')];

    expect(stateAfter(...asked, entry('SessionStart', { source: 'compact' })).reports).toEqual([]);
    expect(stateAfter(...asked, entry('SessionStart', { source: 'resume' })).reports).toEqual([
      { method: 'DELETE', path: 'v1/sessions/s/standing-approvals' },
    ]);
  });

  test('its folder is unknown if the same call was begun in two', () => {
    const { calls } = stateAfter(
      pre('1', { cwd: '/a' }),
      pre('2', { cwd: '/b' }),
      asks('x'),
      asks('y'),
    );
    expect(calls.map(({ folder }) => folder)).toEqual([undefined, undefined]);
  });
});

test('calls that differ in a password are told apart, and it cannot be guessed from the state', () => {
  const call = (password) => ({ tool_input: { command: `mysql -p${password}` } });
  const { calls } = stateAfter(
    pre('1', call('one')),
    pre('2', call('two')),
    asks('a', call('one')),
  );
  const guess = (input) => digestOf(JSON.stringify(['Bash', input]));

  expect(calls.map(({ requestId }) => requestId)).toEqual(['a', undefined]);
  expect(calls[0].digest).not.toBe(guess(call('one').tool_input));
  expect(stateAfter(pre('1')).calls[0].digest).toBe(guess({ command: 'make' }));
});

test('an event is masked before it is clipped, and clipped by its bytes', () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const command = `${'x'.repeat(MAX_INPUT_BYTES - 30)} ${token} ${'y'.repeat(100)}`;
  const heard = entry('PostToolUse', bash(command, { tool_response: '€'.repeat(5000) }));
  const { type, payload } = eventOf(heard, stateAfter());
  const { toolInput, toolResponse } = payload.data;

  expect(type).toBe('swarm.tool.completed');
  expect(JSON.stringify(payload)).not.toContain('ghp_a1B2');
  expect(Buffer.byteLength(toolInput.preview)).toBeLessThanOrEqual(MAX_INPUT_BYTES);
  expect(toolResponse).toEqual({
    truncated: true,
    bytes: 5000,
    preview: '€'.repeat(Math.floor(MAX_OUTPUT_BYTES / 3)),
  });
});

test('an edit names real paths, or none where they are in doubt', () => {
  const root = realpathSync(scratchFolder({ 'project/src/a': '', 'elsewhere/b': '' }));
  const project = join(root, 'project');
  const written = (path) => editedFiles('Write', { file_path: path }, project);
  const patched = (...lines) => editedFiles('apply_patch', { command: lines.join('\n') }, project);

  symlinkSync('../../elsewhere', join(project, 'src/link'));
  symlinkSync('../../elsewhere/new', join(project, 'src/broken'));

  expect(written('src/new/file')).toEqual([`${project}/src/new/file`]);
  expect(written(`${project}/src/link/c`)).toEqual([`${root}/elsewhere/c`]);
  expect(patched('*** Update File: src/a', '*** Move to: src/link/a', '+x')).toEqual([
    `${project}/src/a`,
    `${root}/elsewhere/a`,
  ]);

  for (const path of ['src/broken', 'src/link/../x', '~/x', 'src/a ']) {
    expect(written(path), path).toBeUndefined();
  }

  expect(patched('*** Add File: src/b', '*** Copy to: /etc/x')).toBeUndefined();
  expect(editedFiles('Bash', { file_path: 'src/a' }, project)).toBeUndefined();
});

test('a remembered token never goes to an address from the environment', () => {
  const connection = { server: { url: 'https://team.test/', token: 'swd_x' }, files: [] };

  expect(serverFor(connection, {})).toMatchObject(connection.server);
  expect(serverFor(connection, { SWARMDECK_URL: 'https://other.test' }).token).toBeUndefined();
});

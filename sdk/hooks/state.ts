import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { fingerprintOf } from '../../src/protocol/digest.ts';
import { clip, fields, parseJson, stringifyJson, text } from '../../src/protocol/json.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import { withoutRemark } from '../../src/protocol/permission.ts';
import { pathOf } from '../ask.ts';
import { writeWhole } from './handOver.ts';
import type { Entry, HookInput } from './input.ts';
import { firstLine, masked } from './summary.ts';

/* What the sender remembers of a session, so that it can tell what became of each request. */

const optionalText = v.optional(v.string());

const callSchema = v.object({
  /** The tool's own id. A PermissionRequest has none, so it takes that of the call before it. */
  id: optionalText,
  digest: v.string(),
  subagent: optionalText,
  folder: optionalText,
  requestId: optionalText,
  decision: v.optional(v.picklist(['allow', 'deny', 'terminal'])),
});

const reportSchema = v.object({
  method: v.picklist(['POST', 'DELETE']),
  path: v.string(),
  body: v.optional(v.unknown()),
});

export const stateSchema = v.object({
  title: optionalText,
  prompt: optionalText,
  project: optionalText,
  branch: optionalText,
  hasAsked: v.optional(v.boolean(), false),
  /** The tickets of inputs that never arrived, and that no gap counts yet. */
  lost: v.optional(v.array(v.string()), () => []),
  /** An empty gap beside the last event, and the key of the server that it would go to. */
  blankGap: v.optional(v.object({ event: v.record(v.string(), v.unknown()), server: v.string() })),
  /** The calls that have no result yet. */
  calls: v.optional(v.array(callSchema), () => []),
  /** What the server has yet to be told about requests, oldest first. */
  reports: v.optional(v.array(reportSchema), () => []),
});

export type SessionState = v.InferOutput<typeof stateSchema>;
export type Call = v.InferOutput<typeof callSchema>;

const MAX_PROMPT_LENGTH = 4000;

/** A turn may go on for hours, and a call that a rule refused is known to be over only at its end. */
const MAX_CALLS = 200;
const MAX_REPORTS = 1000;

/** Claude Code tells itself that a subagent has finished by a prompt that no person typed. */
const OWN_PROMPT = '<task-notification>';

const NO_EXIT_STATUS = 'Codex does not say whether the command succeeded.';

export function stateFile(folder: string): string {
  return join(folder, 'state.json');
}

export function readState(folder: string): SessionState {
  try {
    return v.parse(stateSchema, parseJson(readFileSync(stateFile(folder), 'utf8')));
  } catch {
    return v.parse(stateSchema, {});
  }
}

export function saveState(folder: string, state: SessionState): void {
  writeWhole(stateFile(folder), JSON.stringify(state));
}

export function advance(state: SessionState, entry: Entry): void {
  const { input } = entry;

  switch (input.hook_event_name) {
    case 'UserPromptSubmit':
      notePrompt(state, input.prompt ?? '');
      break;
    case 'PreToolUse':
      noteCall(state, input);
      break;
    case 'PermissionRequest':
      noteRequest(state, entry);
      break;
    case 'PostToolUse':
    case 'PostToolUseFailure':
      noteResult(state, entry);
      break;
    // A subagent may work on, and ask, after its parent's turn is over.
    case 'Stop':
    case 'SubagentStop':
      abandon(state, ({ subagent }) => subagent === input.agent_id);
      break;
    // A session that was killed said nothing, so its end is known when it is resumed.
    case 'SessionStart':
    case 'SessionEnd':
      if (input.source !== 'compact') end(state, input.session_id);
      break;
  }

  state.calls = state.calls.filter(
    (call, index) => call.requestId !== undefined || index >= state.calls.length - MAX_CALLS,
  );
  state.reports = state.reports.slice(-MAX_REPORTS);
}

function notePrompt(state: SessionState, prompt: string): void {
  if (prompt.startsWith(OWN_PROMPT)) return;

  const safe = maskText(prompt);
  state.prompt = clip(safe, MAX_PROMPT_LENGTH);
  state.title ||= firstLine(safe);
}

function noteCall(state: SessionState, input: HookInput): void {
  const folder = input.tool_target_is_remote === true ? undefined : input.cwd;
  state.calls.push({ ...callOf(input), id: input.tool_use_id, folder });
}

function noteRequest(state: SessionState, { input, requestId, decision }: Entry): void {
  if (decision !== undefined) {
    const asked = state.calls.find((call) => call.requestId === requestId);
    if (asked) asked.decision = decision;
    return;
  }

  const fresh = callOf(input);
  const alike = state.calls.filter((call) => isAlike(call, fresh) && call.requestId === undefined);
  const call = alike.at(-1) ?? fresh;

  if (call === fresh) state.calls.push(fresh);

  // Nothing says which of them this request is for.
  if (alike.some(({ folder }) => folder !== call.folder)) {
    for (const each of alike) each.folder = undefined;
  }

  call.requestId = requestId;
  state.hasAsked = true;
}

function noteResult(state: SessionState, { input, tool }: Entry): void {
  const ran = callOf(input);

  // Another hook may have rewritten the input after PreToolUse. Then the request has no id.
  const own = state.calls.find(({ id }) => id !== undefined && id === input.tool_use_id);
  const unnamed = state.calls.findLast((call) => call.id === undefined && isAlike(call, ran));
  const call = own?.requestId === undefined ? unnamed : own;

  state.calls = state.calls.filter((each) => each !== own && each !== call);
  if (call?.requestId === undefined) return;

  state.reports.push({
    method: 'POST',
    path: `${pathOf(call.requestId)}/outcome`,
    body: {
      status: input.hook_event_name === 'PostToolUse' ? 'completed' : 'failed',
      note: tool === 'codex' && input.tool_name === 'Bash' ? NO_EXIT_STATUS : undefined,
      fromTerminal: call.decision !== 'allow',
    },
  });
}

function abandon(state: SessionState, isOver: (call: Call) => boolean): void {
  for (const { requestId, decision } of state.calls.filter(isOver)) {
    if (requestId !== undefined && decision !== 'allow' && decision !== 'deny') {
      state.reports.push({ method: 'DELETE', path: pathOf(requestId) });
    }
  }

  state.calls = state.calls.filter((call) => !isOver(call));
}

function end(state: SessionState, sessionId: string): void {
  abandon(state, () => true);
  if (!state.hasAsked) return;

  const path = `v1/sessions/${encodeURIComponent(sessionId)}/standing-approvals`;
  state.reports.push({ method: 'DELETE', path });
  state.hasAsked = false;
}

function isAlike(one: Call, other: Call): boolean {
  return one.digest === other.digest && one.subagent === other.subagent;
}

/** Codex drops a patch's last line break between PreToolUse and PermissionRequest. */
function callOf({ tool_name: tool, tool_input: input, agent_id }: HookInput): Call {
  const content =
    tool === 'apply_patch' ? text(fields(input).command)?.trim() : withoutRemark(tool, input);

  const digest = fingerprintOf(
    stringifyJson([tool, content]),
    stringifyJson([tool, masked(content)]),
  );

  return { digest, subagent: agent_id };
}

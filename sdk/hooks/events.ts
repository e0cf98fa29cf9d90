import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { type Fields, fields } from '../../src/protocol/json.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import { AGENT_NAMES, type Entry, type HookInput } from './input.ts';
import type { SessionState } from './state.ts';
import { clipped, firstLine, mainArgument, masked } from './summary.ts';

export const MAX_INPUT_BYTES = 2048;
export const MAX_OUTPUT_BYTES = 4096;

/** A hook's input as a SWARM event in the Swarm daemon's vocabulary, masked and clipped. */
export function eventOf(
  entry: Entry,
  { title, project, branch }: SessionState,
): Fields | undefined {
  const { input, tool, at } = entry;
  const { session_id: session, hook_event_name: hook } = input;
  const [type, details] = describe(entry) ?? [];
  if (type === undefined) return undefined;

  const about = masked({
    cwd: input.cwd,
    model: input.model,
    agentId: input.agent_id,
    agentType: input.agent_type,
    project,
    branch,
  });

  return {
    protocol: 'graymatter.swarm',
    version: '0.1',
    eventId: randomUUID(),
    type: `swarm.${type}`,
    timestamp: new Date(at).toISOString(),
    correlationId: session,
    source: { agentId: session, instanceId: session },
    payload: {
      data: Object.assign(
        { hook, title, agent: AGENT_NAMES[tool], host: hostname() },
        about,
        details,
      ),
      metadata: { hook },
    },
  };
}

/** Says that events are missing, in the place and the session of `event`. */
export function gapBeside(event: Fields, lost: number): Fields {
  const { data, metadata } = fields(event.payload);
  const { title, agent, host, project, branch } = fields(data);
  const summary = `Gap: up to ${lost} ${lost === 1 ? 'event' : 'events'} of this session did not arrive`;

  return {
    ...event,
    eventId: randomUUID(),
    type: 'swarm.session.gap',
    payload: {
      data: { title, agent, host, project, branch, summary, lost, failed: true },
      metadata,
    },
  };
}

/** How many events a gap stands for. It is 0 for any other event. */
export function lostIn(event: Fields): number {
  return Number(fields(fields(event.payload).data).lost ?? 0);
}

function describe({ input, requestId, decision }: Entry): [string, Fields] | undefined {
  switch (input.hook_event_name) {
    case 'SessionStart':
      return ['session.started', { summary: `Session started (${input.source ?? 'startup'})` }];
    case 'UserPromptSubmit':
      return ['prompt.submitted', words('prompt', input.prompt)];
    case 'PreToolUse':
      return ['tool.requested', call(input)];
    case 'PostToolUse':
      return ['tool.completed', { ...call(input), ...result(input) }];
    case 'PostToolUseFailure':
      return ['tool.completed', { ...call(input), ...failure(input) }];
    case 'PermissionRequest':
      return decision === undefined
        ? ['permission.requested', { ...call(input), requestId }]
        : ['permission.resolved', { ...call(input), toolInput: undefined, requestId, decision }];
    case 'SubagentStart':
      return ['subagent.started', {}];
    case 'SubagentStop':
      return ['subagent.stopped', words('text', input.last_assistant_message)];
    case 'Notification':
      return ['session.notification', { summary: firstLine(maskText(input.message ?? '')) }];
    case 'Stop':
      return ['agent.text', words('text', input.last_assistant_message)];
    case 'SessionEnd':
      return ['session.ended', { summary: 'Session ended' }];
    default:
      return undefined;
  }
}

function words(field: string, whole = ''): Fields {
  const safe = maskText(whole);
  return { summary: firstLine(safe), [field]: clipped(safe, MAX_OUTPUT_BYTES) };
}

function call({ tool_name: tool = 'Tool', tool_input, ...input }: HookInput): Fields {
  const safe = masked(tool_input);
  const display = mainArgument(tool, safe);

  return {
    tool,
    callId: input.tool_use_id,
    replaces: input.parent_tool_use_id,
    display,
    summary: `${tool} ${display}`.trim(),
    toolInput: clipped(safe, MAX_INPUT_BYTES),
  };
}

function result({ tool_response }: HookInput): Fields {
  return { toolResponse: clipped(masked(tool_response), MAX_OUTPUT_BYTES) };
}

function failure({ error = '' }: HookInput): Fields {
  const safe = maskText(error);
  return { failed: true, error: firstLine(safe), toolResponse: clipped(safe, MAX_OUTPUT_BYTES) };
}

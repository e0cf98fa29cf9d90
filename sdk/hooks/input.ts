import * as v from 'valibot';
import { parseJson } from '../../src/protocol/json.ts';
import { TOOLS, type Tool } from './handOver.ts';

/** A field that a later version of a tool gives another type must not lose the whole event. */
const text = v.fallback(v.optional(v.string()), undefined);

/** What Claude Code and Codex write to a hook's standard input, as far as we read it. */
const inputSchema = v.object({
  session_id: v.pipe(v.string(), v.nonEmpty()),
  hook_event_name: v.string(),
  cwd: text,
  model: text,
  /** Why a session starts: `startup`, `resume`, `clear` or `compact`. */
  source: text,
  prompt: text,
  message: text,
  last_assistant_message: text,
  agent_id: text,
  agent_type: text,
  tool_name: text,
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
  tool_use_id: text,
  error: text,
  /** Codex turns a shell command that only runs `apply_patch` into a call of that tool. */
  parent_tool_use_id: text,
  tool_target_is_remote: v.optional(v.unknown()),
});

export type HookInput = v.InferOutput<typeof inputSchema>;

const headerSchema = v.object({
  tool: v.picklist(TOOLS),
  asksOnly: v.boolean(),
  at: v.number(),
  ticket: v.string(),
  requestId: v.optional(v.string()),
  decision: v.optional(v.picklist(['allow', 'deny', 'terminal'])),
});

export type Entry = v.InferOutput<typeof headerSchema> & { input: HookInput };

/** As the Swarm daemon names them. */
export const AGENT_NAMES: Record<Tool, string> = { claude: 'claude-code', codex: 'codex' };

export function readInput(json: string): HookInput {
  return v.parse(inputSchema, parseJson(json));
}

/** A message from `handOver`. Undefined if it does not hold a hook's input. */
export function readEntry(content: string): Entry | undefined {
  const end = content.indexOf('\n');
  const header = v.safeParse(headerSchema, parseJson(content.slice(0, end)));
  const input = v.safeParse(inputSchema, parseJson(content.slice(end)));

  return header.success && input.success ? { ...header.output, input: input.output } : undefined;
}

import * as v from 'valibot';

/* What passes between a page and `POST v1/commands`. */

const typed = v.optional(v.pipe(v.string(), v.trim()), '');
const id = v.pipe(v.string(), v.minLength(1), v.maxLength(512));

export const commandSchema = v.object({
  agentId: id,
  action: v.pipe(v.string(), v.trim()),
  instruction: v.optional(v.string(), ''),
  environment: typed,
  host: typed,
  timeoutMs: v.optional(v.number(), 300_000),
  name: v.pipe(typed, v.maxLength(200)),
  typedTarget: typed,
  /** For a retry, the first attempt's thread. */
  thread: v.optional(id),
});

export const sentCommandSchema = v.object({
  id: v.string(),
  thread: v.string(),
  /** From ValkyrAI, which shows a command only to its agent: the frame that the agent got. */
  delivery: v.optional(v.string()),
  /** The id of its request, if it has not been sent because it waits for approvals. */
  waitsAs: v.optional(v.string()),
});

export type Command = v.InferOutput<typeof commandSchema>;
export type SentCommand = v.InferOutput<typeof sentCommandSchema>;

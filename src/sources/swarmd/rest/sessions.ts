import * as v from 'valibot';
import { eventSchema } from './event.ts';
import { count, numberOrNull, text, textOrNull, texts, time, timeOrNull } from './fields.ts';

/** The daemon gives only a session's newest events and turns, this many of each, with no paging. */
export const HISTORY_LIMIT = 500;

const turnSchema = v.object({
  id: v.string(),
  agentId: textOrNull,
  ts: time,
  model: text,
  output: count,
  costUsd: numberOrNull,
  text,
  tools: texts,
});

export const historySchema = v.object({ events: v.array(eventSchema), turns: v.array(turnSchema) });

const runSchema = v.object({ id: v.string(), sessionId: v.string(), task: text, worktree: text });

export const runsSchema = v.array(runSchema);
export const startedRunSchema = v.object({ run: runSchema });

export const messagesSchema = v.array(
  v.object({
    id: v.number(),
    from: textOrNull,
    text,
    createdAt: timeOrNull,
    deliveredAt: timeOrNull,
  }),
);

/** What the daemon stores in place of a value that is too long. `bytes` counts characters. */
export const clipSchema = v.strictObject({
  truncated: v.literal(true),
  bytes: count,
  preview: v.string(),
});

export type History = v.InferOutput<typeof historySchema>;
export type Turn = v.InferOutput<typeof turnSchema>;
export type Run = v.InferOutput<typeof runSchema>;
export type Message = v.InferOutput<typeof messagesSchema>[number];

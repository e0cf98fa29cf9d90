import * as v from 'valibot';
import { eventSchema } from './event.ts';
import { count, numberOrNull, text, textOrNull, texts, time } from './fields.ts';

/** Only a session's newest events and turns are given, this many of each, with no paging. */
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

/** What the daemon and the hooks put in place of a value that is too long. `bytes` counts characters. */
export const clipSchema = v.strictObject({
  truncated: v.literal(true),
  bytes: count,
  preview: v.string(),
});

export type History = v.InferOutput<typeof historySchema>;
export type Turn = v.InferOutput<typeof turnSchema>;

import * as v from 'valibot';
import { text, textOrNull, timeOrNull } from '../../../sessions/fields.ts';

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

export type Run = v.InferOutput<typeof runSchema>;
export type Message = v.InferOutput<typeof messagesSchema>[number];

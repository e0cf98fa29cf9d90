import * as v from 'valibot';
import { recordSchema } from '../../../decisions/record.ts';
import { fields } from '../../../protocol/json.ts';

/* What the journal stores of the server's records, beside a source's own inputs. A stored format. */

export const inputSchema = v.variant('kind', [
  /** `at` is the server's time when it sent the record. */
  v.object({ kind: v.literal('server-record'), record: recordSchema, at: v.number() }),

  /** The server no longer has this request, or no longer shows it to this person. */
  v.object({ kind: v.literal('server-record-gone'), id: v.string() }),

  /** The journal was erased when the server's newest record had this version. */
  v.object({ kind: v.literal('server-records-erased'), version: v.number() }),
]);

export type Input = v.InferOutput<typeof inputSchema>;

export function isRecordInput(input: unknown): boolean {
  const { kind } = fields(input);
  return typeof kind === 'string' && kind.startsWith('server-record');
}

import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { maskJson } from '../../src/protocol/mask/index.ts';
import type { ForwardedAnswer } from '../proxy/http.ts';
import { errorMessage } from '../userError.ts';

/** At this size the log becomes answers.1.jsonl, replacing the one before. */
const MAX_BYTES = 8 * 2 ** 20;

/** One line of answers.jsonl. */
export const answerLineSchema = v.object({
  version: v.literal(1),
  at: v.pipe(v.string(), v.isoTimestamp()),
  /** The daemon's route, which names the request that was answered. */
  path: v.string(),
  /** The body as sent, with secrets masked. Null if it was not JSON. */
  answer: v.unknown(),
  /** The daemon's HTTP status, or null if it gave none. */
  status: v.nullable(v.number()),
  /** The address that the answer came from. */
  from: v.string(),
});

/**
 * The daemon does not record who allowed what, so each answer that passes through here is noted:
 * on the terminal and, unless `dataDir` is undefined, on disk.
 */
export function logAnswer(
  { path, body, status, address }: ForwardedAnswer,
  dataDir: string | undefined,
  log: (line: string) => void,
): void {
  log(`Forwarded an answer from ${address} to the daemon: ${path} (${status ?? 'no response'})`);
  if (dataDir === undefined) return;

  const line: v.InferOutput<typeof answerLineSchema> = {
    version: 1,
    at: new Date().toISOString(),
    path,
    answer: masked(body),
    status,
    from: address,
  };

  try {
    append(dataDir, `${JSON.stringify(line)}\n`);
  } catch (error) {
    log(`Could not add that answer to the log: ${errorMessage(error)}`);
  }
}

function masked(body: string): unknown {
  try {
    return maskJson(JSON.parse(body));
  } catch {
    return null;
  }
}

function append(dataDir: string, line: string): void {
  const file = join(dataDir, 'answers.jsonl');
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;

  if (size >= MAX_BYTES) renameSync(file, join(dataDir, 'answers.1.jsonl'));
  appendFileSync(file, line, { mode: 0o600 });
}

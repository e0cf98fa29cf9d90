import { randomUUID } from 'node:crypto';
import { type Outcome, requestViewSchema } from '../src/protocol/httpRequest.ts';
import { clip, fields, text } from '../src/protocol/json.ts';
import type { Api } from './api.ts';
import { pathOf } from './ask.ts';
import { hasCode, SwarmdeckError } from './error.ts';
import type { Answer, AskOptions } from './types.ts';

/** An approval lasts for at least this long. */
const CLAIM_WITHIN_MS = 5 * 60_000;

/** Long enough for a restart. After that the history goes on saying that the run started. */
const REPORT_WITHIN_MS = 60_000;

/** Reports how the run ended. It resolves to false if the server could not be told. */
export type Report = (
  status: 'completed' | 'failed',
  note?: string,
  signal?: AbortSignal,
) => Promise<boolean>;

/** Claims the one run that an approval covers. It throws unless this process may go ahead. */
export async function claimRun(
  api: Api,
  { id, state }: Pick<Answer, 'id' | 'state'>,
  { signal, onOutage }: AskOptions = {},
): Promise<Report> {
  if (state !== 'approved') throw notApproved(state);

  const attempt = randomUUID();
  const reply = requestViewSchema;

  function send(outcome: Outcome, withinMs: number, stop?: AbortSignal): Promise<unknown> {
    const body = { ...outcome, attempt };

    return api.persist(
      { method: 'POST', path: `${pathOf(id)}/outcome`, body, reply, signal: stop },
      { until: Date.now() + withinMs, onOutage },
    );
  }

  try {
    await send({ status: 'started' }, CLAIM_WITHIN_MS, signal);
  } catch (error) {
    if (!hasCode(error, 'refused')) throw error;

    const current = await api.call({ method: 'GET', path: pathOf(id), reply });
    throw current.state === 'approved'
      ? new SwarmdeckError('spent', error.message)
      : notApproved(current.state);
  }

  return (status, note, stop) =>
    send({ status, note: note && clip(note, 2000) }, REPORT_WITHIN_MS, stop).then(
      () => true,
      () => false,
    );
}

export async function runOnce<Result>(
  api: Api,
  answer: Answer,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const report = await claimRun(api, answer);

  try {
    const result = await work();
    await report('completed');

    return result;
  } catch (error) {
    await report('failed', messageOf(error));
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return text(fields(error).message) ?? String(error);
}

function notApproved(state: string): SwarmdeckError {
  return new SwarmdeckError('not-approved', `The request is not approved. Its state is ${state}.`);
}

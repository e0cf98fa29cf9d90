import { randomUUID } from 'node:crypto';
import {
  DEFAULT_TTL_MS,
  MAX_BODY_BYTES,
  type NewRequest,
  type RequestView,
  requestViewSchema,
} from '../src/protocol/httpRequest.ts';
import { stringifyJson } from '../src/protocol/json.ts';
import type { Api, Call } from './api.ts';
import { hasCode, SwarmdeckError } from './error.ts';
import { checkReceipt } from './receipt.ts';
import type { Answer, AskOptions, State } from './types.ts';

/** Under the half minute after which some proxies give up on a reply. */
const HOLD_SECONDS = 25;

/** If a withdrawal takes longer, the request's lease does the same job. */
const WITHDRAW_WITHIN_MS = 3000;

/** Asks and waits. An approval or a reply is returned only if its receipt holds. */
export async function ask(api: Api, asked: NewRequest, options: AskOptions = {}): Promise<Answer> {
  const { signal, onOpen, onOutage, approvers } = options;
  const id = asked.id ?? randomUUID();
  const request = { ...asked, id, salt: randomUUID(), lease: true };
  const until = Date.now() + (request.ttlMs ?? DEFAULT_TTL_MS);
  let url: string | null = null;

  // The server hangs up on a body this large, which would pass for a lost connection.
  if (Buffer.byteLength(stringifyJson(request)) > MAX_BODY_BYTES) {
    const limit = `${MAX_BODY_BYTES / 2 ** 20} MiB`;
    throw new SwarmdeckError('refused', `The request is too large. The limit is ${limit}.`);
  }

  const send = (call: Omit<Call<RequestView>, 'reply'>): Promise<RequestView> =>
    api.persist({ ...call, reply: requestViewSchema, signal }, { until, onOutage });

  const open = (): Promise<RequestView> =>
    send({ method: 'POST', path: 'v1/requests', body: request });

  try {
    let view = await open();
    const salt = view.salt ?? request.salt;

    // A salt of the server's choosing would let it show the signatures of an earlier run again.
    if (approvers && salt !== request.salt) {
      throw new SwarmdeckError(
        'refused',
        `The id ${id} was used before. Signatures are checked only for a new id.`,
      );
    }

    url = view.url;
    onOpen?.({ id, url });

    while (view.state === 'pending') {
      const path = `${pathOf(id)}?wait=${HOLD_SECONDS}`;
      view = await send({ method: 'GET', path, holdMs: HOLD_SECONDS * 1000 });

      // If it was withdrawn because this machine slept, asking again reopens it.
      if (view.state === 'withdrawn') view = await open();
    }

    return await believed({ ...view, state: view.state }, { ...request, salt }, api, options);
  } catch (error) {
    const unanswered = { id, approvers: [], decidedBy: null, receipt: null, url };

    if (signal?.aborted) {
      await withdraw(api, id);
      return { ...unanswered, state: 'withdrawn', reason: null };
    }

    const isOver = hasCode(error, 'spent') || (hasCode(error, 'unreachable') && url !== null);
    if (isOver && error instanceof Error) {
      return { ...unanswered, state: 'expired', reason: error.message };
    }

    throw error;
  }
}

export function pathOf(id: string): string {
  return `v1/requests/${encodeURIComponent(id)}`;
}

/** What lets an agent go on is taken from the receipt. A refusal needs no proof. */
async function believed(
  view: RequestView & { state: State },
  request: NewRequest & { id: string },
  api: Api,
  options: AskOptions,
): Promise<Answer> {
  const { url, receipt } = view;
  const publicKeys = [api.server.publicKey];

  const { state, approvers, decidedBy, reason } =
    view.state === 'approved' || view.state === 'answered'
      ? await checkReceipt(receipt ?? '', { request, publicKeys, approvers: options.approvers })
      : view;

  return { id: request.id, state, approvers, decidedBy, reason, receipt, url };
}

async function withdraw(api: Api, id: string): Promise<void> {
  const signal = AbortSignal.timeout(WITHDRAW_WITHIN_MS);

  await api
    .call({ method: 'DELETE', path: pathOf(id), reply: requestViewSchema, signal })
    .catch(() => {});
}

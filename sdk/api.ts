import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { fields, parseJson, stringifyJson, text } from '../src/protocol/json.ts';
import { hasCode, SwarmdeckError } from './error.ts';
import { findServer, type Server } from './findServer.ts';
import type { ServerOptions } from './types.ts';

export interface Call<Reply> {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  body?: unknown;
  reply: v.GenericSchema<unknown, Reply>;
  /** How long the server is asked to hold the reply. */
  holdMs?: number;
  signal?: AbortSignal | undefined;
}

export interface Persistence {
  /** When to stop trying, in milliseconds since 1970. */
  until: number;
  onOutage?: ((cause: string | null) => void) | undefined;
}

const REPLY_WITHIN_MS = 15_000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

const whoamiSchema = v.object({
  name: v.string(),
  time: v.string(),
  /** Whether the server runs the built-in bus. */
  hasBus: v.boolean(),
  nonProduction: v.array(v.string()),
});

/** Calls to one server, under one token. */
export class Api {
  /** The server as it was first found. Its key is the only one whose receipts count. */
  readonly server: Server;
  readonly #options: ServerOptions;

  private constructor(server: Server, options: ServerOptions) {
    this.server = server;
    this.#options = options;
  }

  static async open(options: ServerOptions): Promise<Api> {
    return new Api(await findServer(options), options);
  }

  /** A local server has a new token after each restart, and may have a new port. */
  locate(): Promise<Server> {
    return findServer(this.#options, this.server.url);
  }

  whoami(signal?: AbortSignal): Promise<v.InferOutput<typeof whoamiSchema>> {
    return this.call({ method: 'GET', path: 'v1/whoami', reply: whoamiSchema, signal });
  }

  /** Calls once. An error with the code `unreachable` means that it is worth trying again. */
  async call<Reply>(call: Call<Reply>): Promise<Reply> {
    const server = await this.locate();
    const { status, headers, body } = await exchange(server, call);

    if (status < 300) {
      const reply = v.safeParse(call.reply, body);
      if (reply.success) return reply.output;
    }

    const said = text(fields(body).error);

    if (said === undefined) {
      const moved = headers.get('location')?.split('?', 1)[0];
      const what = moved
        ? `redirects to ${moved}`
        : `answered ${status}, and not as Swarmdeck does`;

      throw new SwarmdeckError('unreachable', `${server.url} ${what}.`);
    }

    // While our own local server restarts, another one may be all that can be found.
    const isStranger = status === 404 && server.url !== this.server.url;
    const wasRestarted = status === 401 && (await this.locate()).token !== server.token;

    if (status >= 500 || headers.has('retry-after') || isStranger || wasRestarted) {
      throw new SwarmdeckError('unreachable', said);
    }

    throw new SwarmdeckError(status === 401 ? 'bad-token' : 'refused', said);
  }

  /** Calls until the server answers. The call must be safe to repeat. */
  async persist<Reply>(call: Call<Reply>, { until, onOutage }: Persistence): Promise<Reply> {
    for (let failures = 0; ; failures++) {
      try {
        // A held reply would hide that the server is back.
        if (failures > 0 && call.holdMs) {
          await this.whoami(call.signal);
          failures = 0;
          onOutage?.(null);
        }

        const reply = await this.call(call);
        if (failures > 0) onOutage?.(null);

        return reply;
      } catch (error) {
        call.signal?.throwIfAborted();
        if (!hasCode(error, 'unreachable') || Date.now() >= until) throw error;

        if (failures === 0) onOutage?.(error.message);
        await sleep(pauseAfter(failures), undefined, { signal: call.signal });
      }
    }
  }
}

/** Partly random, so that agents do not all come back at once. */
export function pauseAfter(failures: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
}

async function exchange(
  { url, token }: Server,
  { method, path, body, holdMs = 0, signal }: Call<unknown>,
): Promise<{ status: number; headers: Headers; body: unknown }> {
  const json = body === undefined ? undefined : stringifyJson(body);

  // Node 20 may collect the timer of `AbortSignal.timeout` when only `AbortSignal.any` holds it.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new Error('no reply')), holdMs + REPLY_WITHIN_MS);

  try {
    const response = await fetch(url + path, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        ...(json && { 'content-type': 'application/json' }),
      },
      body: json,
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, late.signal]) : late.signal,
    });

    const { status, headers } = response;
    return { status, headers, body: parseJson(await response.text()) };
  } catch (error) {
    const { message, code } = fields(fields(error).cause ?? error);
    throw new SwarmdeckError('unreachable', `Cannot reach ${url}: ${message || code}.`);
  } finally {
    clearTimeout(timer);
  }
}

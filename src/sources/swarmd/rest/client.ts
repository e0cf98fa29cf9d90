import * as v from 'valibot';
import type { Network } from '../../../model/source.ts';
import { parseJson } from '../../../protocol/json.ts';
import { maskJson } from '../../../protocol/mask/index.ts';
import { textOrNull } from '../../../sessions/fields.ts';

const READ_TIMEOUT_MS = 10_000;

/** Stopping a run takes the daemon up to 5 s, and a merge as long as the forge does. */
const WRITE_TIMEOUT_MS = 60_000;

const errorSchema = v.object({ error: v.string(), refused: textOrNull });

/** A request that failed. The message is the daemon's own reason, where it gave one. */
export class DaemonError extends Error {
  /** Null when no reply came, in which case a write may still have taken effect. */
  readonly status: number | null;
  /** Why releasing a claim would lose work: "dirty" or "unpushed". */
  readonly refused: string | null;

  constructor(message: string, status: number | null, refused: string | null = null) {
    super(message);
    this.status = status;
    this.refused = refused;
  }
}

export function statusOf(error: unknown): number | null {
  return error instanceof DaemonError ? error.status : null;
}

/** No reply came, or a gateway's in place of the daemon's. */
export function isUncertain(error: unknown): boolean {
  return error instanceof DaemonError && [null, 502, 504].includes(error.status);
}

type Query = Record<string, string | number | null | undefined>;

/** A route with each of its parts encoded: route(['runs', id, 'send']). */
export function route(parts: (string | number)[], query: Query = {}): string {
  const search = new URLSearchParams();

  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined) search.set(name, String(value));
  }

  const path = `v1/${parts.map(encodeURIComponent).join('/')}`;
  return search.size === 0 ? path : `${path}?${search}`;
}

/** Masks the secrets in a reply, then parses it. */
export function parseReply<Output>(
  schema: v.GenericSchema<unknown, Output>,
  body: unknown,
): Output {
  return parseUnmasked(schema, maskJson(body));
}

/** For the few callers that need a reply as it came. They must mask whatever they keep. */
export function parseUnmasked<Output>(
  schema: v.GenericSchema<unknown, Output>,
  body: unknown,
): Output {
  const parsed = v.safeParse(schema, body);
  if (parsed.success) return parsed.output;

  const where = v.getDotPath(parsed.issues[0]) ?? 'its top level';
  throw new DaemonError(`The reply is not what a Swarm daemon sends, at ${where}.`, 200);
}

export async function jsonOf(response: Response): Promise<unknown> {
  const body = parseJson(await response.text().catch(() => ''));
  if (body === undefined) throw new DaemonError('The reply was cut short, or is not JSON.', null);

  return body;
}

export class DaemonClient {
  readonly #fetch: Network['fetch'];
  readonly #root: URL;

  constructor({ config, baseUrl, fetch }: Omit<Network, 'openSocket'>) {
    const rest = config.swarmd?.rest ?? '';

    this.#fetch = fetch;
    this.#root = new URL(rest.endsWith('/') ? rest : `${rest}/`, baseUrl);
  }

  /** Any reply but a success or a 304 is thrown. The caller's signal is the only time limit. */
  async open(path: string, init: RequestInit): Promise<Response> {
    const fetch = this.#fetch;
    const url = new URL(path, this.#root).href;

    const response = await fetch(url, { cache: 'no-store', ...init }).catch(() => {
      throw new DaemonError('The Swarm daemon did not answer.', null);
    });

    if (response.ok || response.status === 304) return response;
    throw await errorOf(response);
  }

  read(path: string, signal?: AbortSignal, headers?: HeadersInit): Promise<Response> {
    const timeout = AbortSignal.timeout(READ_TIMEOUT_MS);
    return this.open(path, {
      headers,
      signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
    });
  }

  async get<Output>(
    path: string,
    schema: v.GenericSchema<unknown, Output>,
    signal?: AbortSignal,
  ): Promise<Output> {
    return parseReply(schema, await jsonOf(await this.read(path, signal)));
  }

  /** Sends once, and gives the reply with its secrets masked. */
  async send(method: 'POST' | 'DELETE', path: string, body?: object): Promise<unknown> {
    const response = await this.open(path, {
      method,
      headers: body && { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(WRITE_TIMEOUT_MS),
    });

    return maskJson(await jsonOf(response));
  }
}

async function errorOf(response: Response): Promise<DaemonError> {
  const body: unknown = await response.json().catch(() => null);
  const parsed = v.safeParse(errorSchema, maskJson(body));

  if (parsed.success) {
    return new DaemonError(parsed.output.error, response.status, parsed.output.refused);
  }

  // An unknown route and a crash are both answered in plain text.
  const reason =
    response.status === 404
      ? 'This daemon does not have that feature.'
      : `The Swarm daemon answered with HTTP ${response.status}.`;

  return new DaemonError(reason, response.status);
}

import * as v from 'valibot';
import { NO_REPLY } from '../model/action.ts';
import type { RequestCard } from '../model/decision.ts';
import type { Credential, Network } from '../model/source.ts';
import {
  BUS_AUTHORIZATION,
  type HistoryPage,
  historyPageSchema,
  type RecordReply,
  recordReplySchema,
} from './api.ts';
import { cardSchema } from './card.ts';

/** A vote waits for the bus to check a sign-in, and then for the backend to take the answer. */
const TIMEOUT_MS = 45_000;

/** Servers and proxies commonly refuse a request line over 8 kB. */
const MAX_QUERY_LENGTH = 4000;

const errorSchema = v.object({ error: v.string() });

/** The server answered, and said no. The message is its own sentence. */
export class ServerRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A page's calls to the server's routes for requests. Each tries once. */
export class RequestApi {
  readonly #network: Omit<Network, 'openSocket'>;
  readonly #headers: Record<string, string>;

  /** `credential` is the person's sign-in to an outside bus. */
  constructor(network: Omit<Network, 'openSocket'>, credential: Credential | null) {
    const isBroker = network.config.graymatter?.profile === 'broker';

    this.#network = network;
    this.#headers = credential ? { [BUS_AUTHORIZATION]: authorization(credential, isBroker) } : {};
  }

  /** Resolves once the server has accepted the call, with its body still to be read. */
  async open(route: string, init: RequestInit = {}): Promise<Response> {
    const { fetch, baseUrl } = this.#network;
    const headers = { ...this.#headers, ...(init.body && { 'content-type': 'application/json' }) };
    const options: RequestInit = { ...init, headers, cache: 'no-store' };

    const response = await fetch(new URL(route, baseUrl).href, options).catch(() => null);
    if (response?.ok) return response;

    const said = v.safeParse(errorSchema, await response?.json().catch(() => null));
    if (response && said.success) throw new ServerRefusal(response.status, said.output.error);

    throw new Error(NO_REPLY);
  }

  change(id: string, route: string, body: object): Promise<RecordReply> {
    return this.#call(recordReplySchema, `${routeOf(id)}/${route}`, post(body));
  }

  post<Reply>(
    schema: v.GenericSchema<unknown, Reply>,
    route: string,
    body: object,
  ): Promise<Reply> {
    return this.#call(schema, route, post(body));
  }

  read(id: string): Promise<RecordReply> {
    return this.#call(recordReplySchema, routeOf(id));
  }

  reveal(id: string): Promise<RequestCard> {
    return this.#call(cardSchema, `${routeOf(id)}/reveal`, post({}));
  }

  page(query: URLSearchParams, signal?: AbortSignal): Promise<HistoryPage> {
    return this.#call(historyPageSchema, `v1/requests?${query}`, { signal });
  }

  async *#pages(search: URLSearchParams, signal?: AbortSignal): AsyncGenerator<HistoryPage> {
    const query = new URLSearchParams(search);

    for (;;) {
      const page = await this.page(query, signal);

      yield page;
      if (page.cursor === null) return;
      query.set('cursor', page.cursor);
    }
  }

  async *inThreads(threads: string[], signal?: AbortSignal): AsyncGenerator<HistoryPage> {
    let query = new URLSearchParams();

    for (const thread of threads) {
      if (String(new URLSearchParams({ thread })).length > MAX_QUERY_LENGTH / 2) continue;

      query.append('thread', thread);
      if (String(query).length < MAX_QUERY_LENGTH / 2) continue;

      yield* this.#pages(query, signal);
      query = new URLSearchParams();
    }

    if (query.has('thread')) yield* this.#pages(query, signal);
  }

  async #call<Reply>(
    schema: v.GenericSchema<unknown, Reply>,
    route: string,
    init: RequestInit = {},
  ): Promise<Reply> {
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    const signal = init.signal ? AbortSignal.any([init.signal, timeout]) : timeout;

    const response = await this.open(route, { ...init, signal });
    const reply = v.safeParse(schema, await response.json().catch(() => null));
    if (!reply.success) throw new Error(NO_REPLY);

    return reply.output;
  }
}

function routeOf(id: string): string {
  return `v1/requests/${encodeURIComponent(id)}`;
}

function post(body: object): RequestInit {
  return { method: 'POST', body: JSON.stringify(body) };
}

function authorization({ identity, secret }: Credential, isBroker: boolean): string {
  if (!isBroker) return `Bearer ${secret}`;

  const bytes = new TextEncoder().encode(`${identity.username}:${secret}`);
  return `Basic ${btoa(String.fromCharCode(...bytes))}`;
}

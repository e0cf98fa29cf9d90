import type { Credential, Network } from '../../../model/source.ts';
import { clip, fields, parseJson, text } from '../../../protocol/json.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import { settingsOf } from './context.ts';

const TIMEOUT_MS = 15_000;

export type Reply = { ok: true; body: unknown; text: string; headers: Headers } | HttpFailure;

export interface HttpFailure {
  ok: false;
  /** Zero when no reply came. */
  status: number;
  reason: string;
}

/** The server has no such route. */
export function isNotOffered({ status }: HttpFailure): boolean {
  return status === 404 || status === 405;
}

/** The request may have been carried out, and only its reply lost. */
export function isUncertain({ status }: HttpFailure): boolean {
  return status === 0 || status === 502 || status === 504;
}

/** A server's message, made safe to show: it may quote the credential that was refused. */
export function quote(said: string, credential: Credential | null): string {
  const secret = credential?.secret;
  const redacted = secret && secret.length > 5 ? said.replaceAll(secret, '…') : said;

  return clip(maskText(redacted).trim(), 300);
}

/** Calls the server as the person who is signed in. It never throws and never retries. */
export class Rest {
  readonly #network: Omit<Network, 'openSocket'>;
  readonly #credential: Credential | null;
  readonly #closing = new AbortController();

  constructor(network: Omit<Network, 'openSocket'>, credential: Credential | null) {
    this.#network = network;
    this.#credential = credential;
  }

  get closed(): boolean {
    return this.#closing.signal.aborted;
  }

  get(path: string): Promise<Reply> {
    return this.#call(this.#urlOf(path), { headers: this.#headers() });
  }

  post(path: string, body: object): Promise<Reply> {
    return this.#call(this.#urlOf(path), {
      method: 'POST',
      headers: { ...this.#headers(), 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  }

  close(): void {
    this.#closing.abort();
  }

  #urlOf(path: string): URL {
    const base = new URL(
      settingsOf(this.#network).rest.replace(/\/?$/, '/'),
      this.#network.baseUrl,
    );
    return new URL(path.replace(/^\//, ''), base);
  }

  #headers(): Record<string, string> {
    const token = this.#credential?.secret;
    return { accept: 'application/json', ...(token ? { authorization: `Bearer ${token}` } : {}) };
  }

  async #call(url: URL, init: RequestInit): Promise<Reply> {
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, TIMEOUT_MS);
    this.#closing.signal.addEventListener('abort', abort);

    try {
      const options = { ...init, cache: 'no-store', signal: call.signal } as const;
      const response = await this.#network.fetch(url.href, options);
      const { ok, status, headers } = response;
      const replyText = await response.text();
      const body = parseJson(replyText);

      // Once closed, a reply must change nothing: another person may have signed in since.
      this.#closing.signal.throwIfAborted();
      if (ok) return { ok, body, text: replyText, headers };

      const said = text(fields(body).message) ?? text(fields(body).error);
      return {
        ok,
        status,
        reason: `${quote(said ?? 'Refused', this.#credential)} (HTTP ${status})`,
      };
    } catch {
      const reason = call.signal.aborted ? 'No reply came in time' : 'The server was not reached';
      return { ok: false, status: 0, reason };
    } finally {
      clearTimeout(timer);
      this.#closing.signal.removeEventListener('abort', abort);
    }
  }
}

import { createParser } from 'eventsource-parser';
import * as v from 'valibot';
import { type Update, updateSchema } from '../../../decisions/api.ts';
import { type RequestApi, ServerRefusal } from '../../../decisions/apiClient.ts';
import { RetryLoop } from '../retry.ts';

/** Three of the server's keep-alives. */
const SILENCE_MS = 16_000;

const PAUSE_MS = 5000;

const messageSchema = v.pipe(v.string(), v.parseJson(), updateSchema);

export interface StreamListener {
  /** The path and query to follow, asked for at each connection. */
  route(): string;
  update(update: Update): void;
  down(reason: string | null): void;
}

/** Follows the server's stream of records, and connects again whenever it ends. */
export class RecordStream {
  readonly #api: RequestApi;
  readonly #listener: StreamListener;
  readonly #retry = new RetryLoop(() => this.connect());
  #connection = new AbortController();

  constructor(api: RequestApi, listener: StreamListener) {
    this.#api = api;
    this.#listener = listener;
  }

  /** Aborts when the present connection ends. */
  get signal(): AbortSignal {
    return this.#connection.signal;
  }

  connect(): void {
    this.close();
    this.#connection = new AbortController();

    const { signal } = this;
    const ended = (error?: unknown): void => {
      if (!signal.aborted) this.fail(error);
    };

    this.#follow(signal).then(ended, ended);
  }

  fail(error?: unknown): void {
    this.close();
    this.#listener.down(error instanceof ServerRefusal ? error.message : null);
    this.#retry.backOff();
  }

  /** Frees the connection for a while. A browser has only six to a host, for all its workers. */
  pause(): void {
    this.close();
    this.#retry.retryIn(PAUSE_MS);
  }

  close(): void {
    this.#retry.cancel();
    this.#connection.abort();
  }

  async #follow(signal: AbortSignal): Promise<void> {
    const watch = (): ReturnType<typeof setTimeout> => setTimeout(() => this.fail(), SILENCE_MS);
    let watchdog = watch();
    signal.addEventListener('abort', () => clearTimeout(watchdog));

    const { body } = await this.#api.open(this.#listener.route(), { signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    const parser = createParser({ onEvent: ({ data }) => signal.aborted || this.#take(data) });

    for (let chunk = await reader?.read(); chunk?.done === false; chunk = await reader?.read()) {
      signal.throwIfAborted();
      clearTimeout(watchdog);
      watchdog = watch();

      parser.feed(chunk.value);
    }
  }

  /** A message that cannot be read ends the connection, since a request may be missing. */
  #take(data: string): void {
    const update = v.parse(messageSchema, data);

    if (update.type === 'current') this.#retry.reset();
    this.#listener.update(update);
  }
}

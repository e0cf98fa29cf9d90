import * as v from 'valibot';
import { RequestApi } from '../../../decisions/apiClient.ts';
import { failure, type Outcome } from '../../../model/action.ts';
import { inputSchema } from '../input.ts';
import type { BusContext } from './context.ts';
import { olderEventsSchema } from './logProtocol.ts';

const PAGE_SIZE = '1000';

/** Fetches events that the server's log holds and this browser does not. */
export class OlderEvents {
  readonly #context: BusContext;
  readonly #api: RequestApi;
  /** Null once the start of the log has been reached. */
  #cursor: number | null | undefined;

  constructor(context: BusContext) {
    this.#context = context;
    this.#api = new RequestApi(context, context.credential);
  }

  /** Goes back through the log until it finds some. */
  async loadMore(): Promise<Outcome> {
    while (this.#cursor !== null) {
      const from: Record<string, string> =
        this.#cursor === undefined ? {} : { cursor: String(this.#cursor) };
      const { cursor, hadNews } = await this.#load({ ...from, limit: PAGE_SIZE });

      this.#cursor = cursor;
      if (hadNews) return { ok: true };
    }

    return failure('The server holds no older events.');
  }

  async #load(query: Record<string, string>): Promise<{ cursor: number | null; hadNews: boolean }> {
    const response = await this.#api.open(`v1/events?${new URLSearchParams(query)}`);
    const { items, cursor } = v.parse(olderEventsSchema, await response.json());
    let hadNews = false;

    for (const { seq, at, entry } of items) {
      const parsed = v.safeParse(inputSchema, entry.input);

      if (parsed.success && parsed.output.kind === 'event') {
        hadNews = this.#context.emit({ ...parsed.output, seq }, at) || hadNews;
      }
    }

    return { cursor, hadNews };
  }
}

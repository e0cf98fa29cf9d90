import * as v from 'valibot';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { DECISION_STATES } from '../../src/model/decision.ts';
import { readTime } from '../../src/protocol/time.ts';
import type { Reader } from './backend.ts';
import type { HistoryQuery, RequestStore } from './store.ts';

const PAGE_SIZE = 50;

/** A page ends early once its records are this large together. */
const PAGE_CHARACTERS = 4 * 2 ** 20;

/** A person who may read few requests gets a short page, and not a search of them all. */
const MAX_LOOKED_AT = 1000;

/** A form sends the fields that were left blank too. */
function optional<Output>(
  schema: v.GenericSchema<string, Output>,
): v.GenericSchema<string | undefined, Output | undefined> {
  return v.optional(
    v.union([
      v.pipe(
        v.literal(''),
        v.transform(() => undefined),
      ),
      schema,
    ]),
  );
}

const time = v.pipe(
  v.string(),
  v.transform((text) =>
    readTime(/^\d+$/.test(text) ? Number(text) : text.replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00')),
  ),
  v.number('Expected an ISO time, or milliseconds'),
);

const states = v.pipe(
  v.string(),
  v.transform((text) => text.split(',')),
  v.array(v.picklist([...DECISION_STATES, 'closed'])),
);

const cursor = v.pipe(
  v.string(),
  v.regex(/^\d{1,15}-\d{1,15}$/, 'Expected the cursor of an earlier page'),
  v.transform((text) => text.split('-').map(Number)),
  v.transform(([sortedAt = 0, version = 0]) => ({ sortedAt, version })),
);

export const historyQuerySchema = v.pipe(
  v.object({
    state: optional(states),
    q: optional(v.pipe(v.string(), v.maxLength(1000))),
    thread: v.optional(v.union([v.array(v.string()), optional(v.string())])),
    from: optional(time),
    to: optional(time),
    cursor: optional(cursor),
  }),
  v.transform(
    ({ state = [], q, thread = [], cursor: before, ...others }): HistoryQuery => ({
      ...others,
      states: state.filter((each) => each !== 'closed'),
      closedOnly: state.includes('closed'),
      threads: [thread].flat(),
      words: q,
      before,
    }),
  ),
);

export interface HistoryPage {
  records: RequestRecord[];
  /** Null on the last page. */
  cursor: string | null;
  /** Why some requests were kept back, if any were. */
  withheld: string | null;
}

export async function historyPage(
  store: RequestStore,
  query: HistoryQuery,
  readerOf: (record: RequestRecord) => Promise<Reader>,
): Promise<HistoryPage> {
  const page: HistoryPage = { records: [], cursor: null, withheld: null };
  let characters = 0;
  let lookedAt = 0;
  let reached: string | null = null;

  for await (const { record, position } of store.history(query)) {
    const isFull = page.records.length === PAGE_SIZE || characters > PAGE_CHARACTERS;
    if (isFull || ++lookedAt > MAX_LOOKED_AT) return { ...page, cursor: reached };

    const reader = await readerOf(record);
    reached = `${position.sortedAt}-${position.version}`;

    if (await reader.mayRead(record)) {
      page.records.push(record);
      characters += JSON.stringify(record).length;
    } else {
      page.withheld ??= reader.withheld;
    }
  }

  return page;
}

import { setImmediate as otherWork } from 'node:timers/promises';
import { sql as raw } from 'kysely';
import { matcherFor } from '../../../src/engine/activity/matcher.ts';
import type { Activity, ActivityFilter } from '../../../src/model/activity.ts';
import type { Guardrails } from '../../../src/model/config.ts';
import { activityAlone } from '../../../src/sources/graymatter/activity.ts';
import type { Database } from '../../db/database.ts';
import { storedEvent } from '../log/entry.ts';
import type { Topics } from '../log/reader.ts';
import { mayHoldAll } from './bloomFilter.ts';
import { endOfFullStretch, type Stretch, searchableIn } from './stretch.ts';
import { plainWordsIn, wordsNeededBy } from './text.ts';

export interface LogSearch {
  database: Database;
  log: number;
  guardrails: Guardrails;
  topics: Topics;
  filter: ActivityFilter;
}

export interface Findings {
  /** Newest first. */
  events: Activity[];
  /** Everything from this number on has been searched. Null if that is the whole log. */
  cursor: number | null;
}

/** A stretch to read, with the words that an entry must spell to be worth decoding. */
interface Candidate extends Stretch {
  spelled: string[];
}

const PAGE_SIZE = 50;

/** A search that takes longer answers with what it has, and the page asks for the rest. */
const ANSWER_AFTER_MS = 70;

const SUMMARIES_AT_ONCE = 400;

/** A longer `like` pattern is slow, and rules out no more. */
const MAX_PATTERN_LENGTH = 40;
const MAX_PATTERNS = 8;

/** The next page of matches among the entries before `cursor`. */
export async function searchLog(search: LogSearch, cursor: number): Promise<Findings> {
  const { filter, guardrails } = search;
  const { from = -Infinity, to = Infinity } = filter;
  const matches = matcherFor(filter);
  const answerAt = performance.now() + ANSWER_AFTER_MS;
  const events: Activity[] = [];

  for await (const candidate of candidatesBefore(search, cursor)) {
    for (const row of await entriesIn(search, candidate)) {
      const event = storedEvent(row);
      if (event === undefined || event.at < from || event.at >= to) continue;

      const activity = activityAlone(event, guardrails);
      if (matches(activity)) events.push(activity);
      if (events.length === PAGE_SIZE) return { events, cursor: row.seq };
    }

    if (performance.now() > answerAt) return { events, cursor: candidate.first };
    await otherWork();
  }

  return { events, cursor: null };
}

/** Newest first. It gives an empty one now and then, to say how far it has come. */
async function* candidatesBefore(search: LogSearch, cursor: number): AsyncGenerator<Candidate> {
  const words = wordsNeededBy(search.filter).flatMap(plainWordsIn);
  let last = cursor - 1;

  for (;;) {
    const summaries = await summariesUpTo(search, last);

    for (const { first_seq: first, last_seq, unspelled } of summaries) {
      yield* unsummarized(search, { first: last_seq + 1, last });

      if (unspelled !== null) {
        const spelled = words.filter((word) => !unspelled.includes(word));
        yield { first, last: Math.min(last, last_seq), spelled };
      }

      last = first - 1;
    }

    if (summaries.length < SUMMARIES_AT_ONCE) break;
    yield { first: last + 1, last, spelled: [] };
  }

  yield* unsummarized(search, { first: 1, last });
}

async function* unsummarized(search: LogSearch, within: Stretch): AsyncGenerator<Candidate> {
  const { database, log } = search;

  for (let { last } = within; last >= within.first; ) {
    const end = await endOfFullStretch(database.sql, log, { ...within, last }, 'desc');
    const first = end ?? within.first;

    yield { first, last, spelled: [] };
    last = first - 1;
  }
}

/** `unspelled` is null where the summary rules out a match. */
function summariesUpTo(
  { database, log, filter }: LogSearch,
  last: number,
): Promise<{ first_seq: number; last_seq: number; unspelled: string | null }[]> {
  const { from = 0, to = Number.MAX_SAFE_INTEGER } = filter;

  const mayMatch = raw.join(
    [
      raw`latest >= ${from} and earliest < ${to}`,
      ...mayHoldAll(wordsNeededBy(filter), database.kind),
    ],
    raw` and `,
  );

  return database.sql
    .selectFrom('event_summaries')
    .select(['first_seq', 'last_seq'])
    .select(raw<string | null>`case when ${mayMatch} then unspelled end`.as('unspelled'))
    .where('log', '=', log)
    .where('first_seq', '<=', last)
    .orderBy('first_seq', 'desc')
    .limit(SUMMARIES_AT_ONCE)
    .execute();
}

function entriesIn(
  { database, log, topics }: LogSearch,
  candidate: Candidate,
): Promise<{ seq: number; entry: string | null }[]> {
  const longest = candidate.spelled.toSorted((a, b) => b.length - a.length).slice(0, MAX_PATTERNS);
  let select = searchableIn(database.sql, log, candidate);

  if (topics !== 'all') select = select.where('topic', 'in', ['', ...topics]);

  for (const word of longest) {
    const pattern = `%${word.slice(0, MAX_PATTERN_LENGTH)}%`;

    select = select.where(
      database.kind === 'postgres'
        ? raw<boolean>`entry collate "C" ilike ${pattern}`
        : raw<boolean>`entry like ${pattern}`,
    );
  }

  return select.select(['seq', 'entry']).orderBy('seq', 'desc').execute();
}

import { sql } from 'kysely';
import type { Database, Kind, Sql } from './database.ts';

/* An index of every three letters in `requests.search`, so that a rare word costs no scan. */

const STATEMENTS: Record<Kind, string[]> = {
  sqlite: [
    `create virtual table request_search using fts5(
      search, content = requests, content_rowid = version,
      tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0)`,
    `insert into request_search (request_search) values ('rebuild')`,
    `create trigger request_search_insert after insert on requests begin ${add()} end`,
    `create trigger request_search_update after update of search, version on requests
      begin ${remove()} ${add()} end`,
    `create trigger request_search_delete after delete on requests begin ${remove()} end`,
  ],
  postgres: [
    'create extension if not exists pg_trgm',
    'create index requests_by_text on requests using gin (search gin_trgm_ops)',
  ],
};

/** With more matches than this, going back in time soon fills a page. */
const MAX_CANDIDATES = 2000;

export async function createSearchIndex(database: Sql, kind: Kind): Promise<void> {
  for (const statement of STATEMENTS[kind]) await sql.raw(statement).execute(database);
}

/**
 * Rewrites SQLite's index without what was deleted. FTS5's own `secure-delete` would do that as it
 * goes, but in the SQLite that libsql holds it leaves a database that fails its integrity check.
 */
export async function purgeSearchIndex(database: Sql): Promise<void> {
  await sql`insert into request_search (request_search) values ('optimize')`.execute(database);
}

/**
 * The versions of the few requests that may hold all of these words. Undefined where that would not
 * help: there are many, or the database's own planner uses the index.
 */
export async function searchCandidates(
  database: Database,
  words: string[],
): Promise<number[] | undefined> {
  const trigrams = new Set(words.flatMap(trigramsOf));
  if (database.kind === 'postgres' || trigrams.size === 0) return undefined;

  const query = [...trigrams].map((each) => `"${each.replaceAll('"', '""')}"`).join(' ');

  const { rows } = await sql<{ version: number }>`
    select rowid as version from request_search
    where request_search match ${query} limit ${MAX_CANDIDATES + 1}`.execute(database.sql);

  return rows.length > MAX_CANDIDATES ? undefined : rows.map(({ version }) => version);
}

function trigramsOf(word: string): string[] {
  const letters = [...word];
  return letters.slice(2).map((_, index) => letters.slice(index, index + 3).join(''));
}

function add(): string {
  return 'insert into request_search (rowid, search) values (new.version, new.search);';
}

function remove(): string {
  return `insert into request_search (request_search, rowid, search)
    values ('delete', old.version, old.search);`;
}

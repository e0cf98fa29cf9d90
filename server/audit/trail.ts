import { randomBytes } from 'node:crypto';
import {
  AUDIT_FORMAT,
  type AuditHead,
  hashOfEntry,
  signedTextOfEntry,
  signedTextOfHead,
} from '../../src/protocol/auditTrail.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import type { Database, Sql } from '../db/database.ts';
import { indexable } from '../db/text.ts';
import type { ServerSecret } from '../secret.ts';

/** Something that was done, and by whom. It must hold no secret. */
export interface AuditNote {
  type: string;
  by: string | null;
  request?: { id: string; backend: string };
  details?: object;
  /** What people and agents wrote. Erasing the request removes it, and leaves the chain whole. */
  content?: object;
}

/** An entry may hold a megabyte, so only this many are in memory at once. */
const BATCH = 50;

/** The chain of all that people and agents have done. Entries are only ever added. */
export class AuditTrail {
  readonly #database: Database;
  readonly #secret: ServerSecret;

  constructor(database: Database, secret: ServerSecret) {
    this.#database = database;
    this.#secret = secret;
  }

  /** `sql` is the transaction of the change itself, so that neither is stored without the other. */
  async append(sql: Sql, { type, by, request, details = {}, content }: AuditNote): Promise<void> {
    const last = await lastEntry(sql);

    // The nonce keeps erased words from being guessed from their digest.
    const salted =
      content && JSON.stringify({ ...content, nonce: randomBytes(16).toString('hex') });

    const entry = {
      n: (last?.n ?? 0) + 1,
      at: new Date().toISOString(),
      type,
      by,
      request: request?.id ?? null,
      details: JSON.parse(JSON.stringify(details)),
      contentDigest: salted ? digestOf(JSON.parse(salted)) : null,
      previous: last?.hash ?? null,
    };

    const hash = hashOfEntry(entry);
    const signature = this.#secret.signText(signedTextOfEntry(hash));

    await sql
      .insertInto('audit')
      .values({
        n: entry.n,
        hash,
        subject: request ? subjectOf(request) : null,
        entry: JSON.stringify({ ...entry, hash, signature }),
        content: salted ?? null,
      })
      .execute();
  }

  /** For something that changes nothing else in the database. */
  note(note: AuditNote): Promise<void> {
    return this.#database.write(({ sql }) => this.append(sql, note));
  }

  async eraseContent(sql: Sql, request: NonNullable<AuditNote['request']>): Promise<void> {
    await sql
      .updateTable('audit')
      .set({ content: null })
      .where('subject', '=', subjectOf(request))
      .execute();
  }

  /** The lines of an export. Entries that are added meanwhile are in it too. */
  async *export(): AsyncGenerator<string> {
    const head: AuditHead = { entries: 0, hash: null, exportedAt: '' };

    yield JSON.stringify({ format: AUDIT_FORMAT, version: 1, key: this.#secret.publicKey });

    for (let isMore = true; isMore; ) {
      const rows = await this.#database.sql
        .selectFrom('audit')
        .selectAll()
        .where('n', '>', head.entries)
        .orderBy('n')
        .limit(BATCH)
        .execute();

      for (const { n, hash, entry, content } of rows) {
        yield content === null ? entry : `${entry.slice(0, -1)},"content":${content}}`;
        Object.assign(head, { entries: n, hash });
      }

      isMore = rows.length === BATCH;
    }

    head.exportedAt = new Date().toISOString();
    yield JSON.stringify({ head, signature: this.#secret.signText(signedTextOfHead(head)) });
  }
}

function lastEntry(sql: Sql): Promise<{ n: number; hash: string } | undefined> {
  return sql
    .selectFrom('audit')
    .select(['n', 'hash'])
    .orderBy('n', 'desc')
    .limit(1)
    .executeTakeFirst();
}

function subjectOf({ backend, id }: NonNullable<AuditNote['request']>): string {
  return indexable(JSON.stringify([backend, id]));
}

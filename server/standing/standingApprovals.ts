import type { ExpressionBuilder, ExpressionWrapper, SqlBool } from 'kysely';
import { withRemark } from '../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord, type Vote } from '../../src/decisions/record.ts';
import { rule } from '../../src/decisions/ruling.ts';
import {
  describeStanding,
  folderCovers,
  STANDING_LASTS_MS,
  type StandingApproval,
} from '../../src/decisions/standing.ts';
import type { Standing } from '../../src/model/decision.ts';
import type { NewRequest } from '../../src/protocol/httpRequest.ts';
import type { Agent } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import type { Tables } from '../db/tables.ts';
import { indexable, withoutNul } from '../db/text.ts';
import { backendOf } from '../decisions/scope.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { RequestTransaction, SaveHook } from '../decisions/transaction.ts';
import { type ToolCall, toolCallOf } from './call.ts';

const TABLE = 'standing_approvals';

type Row = Tables[typeof TABLE];
type Grant = Vote & { standing: Standing };
type Filter = (
  where: ExpressionBuilder<Tables, typeof TABLE>,
) => ExpressionWrapper<Tables, typeof TABLE, SqlBool>;

/** Approvals that cover more calls of one session. Each is known by the request that granted it. */
export class StandingApprovals {
  readonly #store: RequestStore;

  constructor(store: RequestStore) {
    this.#store = store;
    store.onSave(this.#follow);
  }

  /** A request about to open: approved, if a standing approval covers it, or else offering one. */
  async admit(
    requests: RequestTransaction,
    record: RequestRecord,
    request: NewRequest,
    agent: Agent,
  ): Promise<RequestRecord> {
    const { sql } = requests.write;
    const call = toolCallOf(request, record, this.#store.deps.secret.hashKey);
    if (call === undefined) return record;

    const { session, fingerprint, offers } = call;
    const own = { token_hash: agent.hash, session };
    const cover = (await this.#inForce(sql, own)).find((row) => covers(row, call));
    const grant = cover && grantIn(await requests.get(cover.request_id));

    if (cover && grant) {
      await this.#update(sql, cover.request_id, { uses: cover.uses + 1 });
      return approveUnder(grant, record, this.#store.deps.now());
    }

    await sql
      .insertInto(TABLE)
      .values({ ...own, backend: this.#backend(), request_id: record.id, fingerprint, uses: 0 })
      .execute();

    return { ...record, standingOffers: offers };
  }

  /** Newest first. */
  async list(): Promise<StandingApproval[]> {
    const listed: StandingApproval[] = [];

    for (const row of await this.#inForce(this.#store.deps.database.sql, {})) {
      const record = await this.#store.get(row.request_id);
      const grant = grantIn(record);
      if (!record || !grant) continue;

      listed.push({
        id: record.id,
        covers: grant.standing,
        title: record.card.title,
        session: row.session,
        token: record.token ?? '',
        grantedBy: grant.by,
        grantedAt: grant.at,
        expiresAt: grant.at + STANDING_LASTS_MS,
        uses: row.uses,
      });
    }

    return listed;
  }

  /** The request that granted it records who revoked it. */
  revoke(id: string, by: string): Promise<void> {
    return this.#store.change(async (requests) => {
      const { sql } = requests.write;
      const [row] = await this.#inForce(sql, { request_id: withoutNul(id) });
      const record = row && (await requests.get(id));

      if (!record)
        throw new ApiError(404, 'There is no such standing approval. It may have ended.');

      await this.#delete(sql, { request_id: id });
      await requests.save(withRemark(record, `${by} revoked the standing approval.`));
    });
  }

  endSession(session: string, agent: Agent): Promise<void> {
    return this.#store.deps.database.write(({ sql }) =>
      this.#delete(sql, { session: indexable(session), token_hash: agent.hash }),
    );
  }

  /** Deletes what has run out, with its keyed hash. */
  async sweep(): Promise<void> {
    const { database, now } = this.#store.deps;

    const isOver: Filter = (where) =>
      where.and([where('backend', '=', this.#backend()), where('expires_at', '<=', now())]);

    if (await database.sql.selectFrom(TABLE).select('uses').where(isOver).executeTakeFirst()) {
      await database.write(({ sql }) => sql.deleteFrom(TABLE).where(isOver).execute());
    }
  }

  /** A grant begins with its request's approval, and ends if that is revoked or erased. */
  readonly #follow: SaveHook = async ({ sql }, record, before) => {
    if (before?.standingOffers === undefined || isOpen(record)) return;

    const grant = grantIn(record);

    if (grant === undefined) {
      await this.#delete(sql, { request_id: record.id });
    } else if (isOpen(before)) {
      const folder = grant.standing.scope === 'folder' ? grant.standing.folder : null;
      const person = await sql
        .selectFrom('people')
        .select('id')
        .where('name', '=', grant.by)
        .executeTakeFirst();

      await this.#update(sql, record.id, {
        folder,
        person: person?.id ?? null,
        expires_at: grant.at + STANDING_LASTS_MS,
      });
    }
  };

  #inForce(sql: Sql, match: Partial<Row>): Promise<Row[]> {
    const approvers = sql.selectFrom('people').select('id').where('role', '!=', 'viewer');

    return sql
      .selectFrom(TABLE)
      .selectAll()
      .where(this.#matching(match))
      .where('expires_at', '>', this.#store.deps.now())
      .where((where) => where('person', 'is', null).or('person', 'in', approvers))
      .orderBy('expires_at', 'desc')
      .execute();
  }

  async #update(sql: Sql, id: string, changes: Partial<Row>): Promise<void> {
    await sql
      .updateTable(TABLE)
      .set(changes)
      .where(this.#matching({ request_id: id }))
      .execute();
  }

  async #delete(sql: Sql, match: Partial<Row>): Promise<void> {
    await sql.deleteFrom(TABLE).where(this.#matching(match)).execute();
  }

  #matching(match: Partial<Row>): Filter {
    return (where) => where.and({ ...match, backend: this.#backend() });
  }

  #backend(): string {
    return backendOf('graymatter', this.#store.deps);
  }
}

function covers({ folder, fingerprint }: Row, call: ToolCall): boolean {
  return folder === null ? fingerprint === call.fingerprint : folderCovers(folder, call.files);
}

/** The vote that approved a request, if it also granted a standing approval. */
function grantIn(record: RequestRecord | undefined): Grant | undefined {
  const votes = record?.state === 'approved' ? record.votes : [];
  return votes.find((vote): vote is Grant => vote.standing !== undefined);
}

function approveUnder({ by, standing }: Grant, record: RequestRecord, at: number): RequestRecord {
  const reason = `By a standing approval for ${describeStanding(standing)}`;
  return rule(record, 'approved', at, { by, basis: 'verified', reason });
}

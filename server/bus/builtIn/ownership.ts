import { SERVER } from '../../../src/sources/graymatter/decode/envelope.ts';
import { BoundedMap } from '../../../src/sources/kit/boundedMap.ts';
import type { Agent } from '../../access/caller.ts';
import { LOCAL_NAME, RESERVED_NAMES } from '../../agents/tokens.ts';
import { ApiError } from '../../apiError.ts';
import type { Database, Sql } from '../../db/database.ts';

/** An id changes hands only when a token is made or removed, so a yes holds for a while. */
const REMEMBER_MS = 60_000;
const MAX_REMEMBERED = 50_000;

/** A token owns the id that is its name, and any free agent id or instance id that it uses first. */
export class Ownership {
  readonly #database: Database;
  readonly #log: number;
  readonly #confirmedAt = new BoundedMap<string, number>(MAX_REMEMBERED);

  constructor(database: Database, log: number) {
    this.#database = database;
    this.#log = log;
  }

  /** Throws a 403 if one of these ids is another token's. */
  async claim(agent: Agent, ids: string[]): Promise<void> {
    const unknown = ids.filter((id) => id !== agent.name && !this.#isConfirmed(agent, id));
    if (unknown.length === 0) return;

    if ((await this.#free(this.#database.sql, agent, unknown)).length > 0) {
      await this.#database.write(async ({ sql }) => {
        for (const id of await this.#free(sql, agent, unknown)) await this.#take(sql, agent, id);
      });
    }

    for (const id of unknown) this.#confirmedAt.set(`${agent.hash} ${id}`, performance.now());
  }

  /** The name of the token that owns an id. Those of a token that was removed are free again. */
  async ownerOf(id: string, sql: Sql = this.#database.sql): Promise<string | undefined> {
    const claim = await sql
      .selectFrom('agent_ids')
      .select('token')
      .where('log', '=', this.#log)
      .where('id', '=', id)
      .executeTakeFirst();

    const candidates = [id, claim?.token ?? id];
    const tokens = await sql
      .selectFrom('agent_tokens')
      .select('name')
      .where('name', 'in', candidates)
      .execute();

    return candidates.find(
      (name) => name === LOCAL_NAME || tokens.some((token) => token.name === name),
    );
  }

  #isConfirmed({ hash }: Agent, id: string): boolean {
    const at = this.#confirmedAt.get(`${hash} ${id}`);
    return at !== undefined && performance.now() - at < REMEMBER_MS;
  }

  async #free(sql: Sql, agent: Agent, ids: string[]): Promise<string[]> {
    const free: string[] = [];

    for (const id of ids) {
      if (id === SERVER.key || RESERVED_NAMES.includes(id.toLowerCase()) || /\p{Cc}/u.test(id)) {
        throw new ApiError(403, 'source: An agent cannot use this id.');
      }

      const owner = await this.ownerOf(id, sql);

      if (owner === undefined) free.push(id);
      else if (owner !== agent.name)
        throw new ApiError(403, `The id ${id} belongs to another token. Choose another.`);
    }

    return free;
  }

  async #take(sql: Sql, { name: token }: Agent, id: string): Promise<void> {
    const log = this.#log;

    const earlier = await sql
      .deleteFrom('agent_ids')
      .where('log', '=', log)
      .where('id', '=', id)
      .returning('token')
      .execute();

    // What waited for a removed token is not for whoever takes its id next.
    if (earlier.length > 0) {
      await sql
        .deleteFrom('deliveries')
        .where('recipient', '=', id)
        .where('log', '=', log)
        .execute();
    }

    await sql.insertInto('agent_ids').values({ log, id, token }).execute();
  }
}

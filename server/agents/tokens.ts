import * as v from 'valibot';
import { OWNER, VIEWER } from '../../src/model/people.ts';
import { newToken } from '../../src/protocol/agentToken.ts';
import type { Agent } from '../access/caller.ts';
import { hashOf } from '../access/secrets.ts';
import { ApiError } from '../apiError.ts';
import { AuditTrail } from '../audit/trail.ts';
import type { Database } from '../db/database.ts';
import type { ServerSecret } from '../secret.ts';

export const newAgentSchema = v.object({
  name: v.pipe(
    v.string(),
    v.regex(
      /^[a-z\d][\w.@-]{0,63}$/i,
      'Use up to 64 letters, digits and . _ @ -, starting with a letter or a digit',
    ),
  ),
  /** The person on whose behalf the agent asks. */
  owner: v.nullish(
    v.pipe(v.string(), v.trim(), v.regex(/^\P{C}{1,64}$/u, 'Use up to 64 visible characters')),
    null,
  ),
});

export interface AgentEntry {
  name: string;
  owner: string | null;
  createdAt: string;
}

export const LOCAL_NAME = 'local';

/** An agent must not pass for the local token, or for the holder of an access key. */
export const RESERVED_NAMES = [LOCAL_NAME, OWNER, VIEWER];

export const TOKEN_REFUSED =
  'This agent token is not valid here, or was removed. Make one with: swarmdeck agents add <name>';

/** The tokens with which agents sign in. */
export class AgentTokens {
  /** For agents that can read the data folder. It is valid only as long as this process runs. */
  readonly localToken: string;
  readonly #local: Agent;
  readonly #database: Database;
  readonly #audit: AuditTrail;
  readonly #publicKey: string;
  readonly #watches = new Set<{ agent: Agent; onRemoved(): void }>();
  #onUse: (() => Promise<void>) | undefined;

  constructor(database: Database, secret: ServerSecret) {
    const { publicKey } = secret;

    this.#audit = new AuditTrail(database, secret);
    this.#database = database;
    this.#publicKey = publicKey;
    this.localToken = newToken(publicKey);
    this.#local = { kind: 'agent', name: LOCAL_NAME, owner: null, hash: hashOf(this.localToken) };
  }

  /** The only time that the token can be read. */
  add(
    { name, owner }: v.InferOutput<typeof newAgentSchema>,
    by: string,
  ): Promise<{ name: string; token: string }> {
    const folded = name.toLowerCase();
    const token = newToken(this.#publicKey);

    return this.#database.write(async ({ sql }) => {
      if (RESERVED_NAMES.includes(folded)) {
        throw new ApiError(409, `The name ${folded} is reserved. Choose another.`);
      }

      const namesake = await sql
        .selectFrom('agent_tokens')
        .select('name')
        .where(({ fn }) => fn('lower', ['name']), '=', folded)
        .executeTakeFirst();

      if (namesake) {
        throw new ApiError(
          409,
          `An agent named ${namesake.name} already exists. To replace its token, remove it first.`,
        );
      }

      await sql
        .insertInto('agent_tokens')
        .values({ hash: hashOf(token), name, owner, created_at: Date.now() })
        .execute();

      await this.#audit.append(sql, { type: 'agent-added', by, details: { agent: name, owner } });
      return { name, token };
    });
  }

  async list(): Promise<AgentEntry[]> {
    const rows = await this.#database.sql
      .selectFrom('agent_tokens')
      .select(['name', 'owner', 'created_at'])
      .orderBy('name')
      .execute();

    return rows.map(({ name, owner, created_at }) => ({
      name,
      owner,
      createdAt: new Date(created_at).toISOString(),
    }));
  }

  remove(name: string, by: string): Promise<void> {
    return this.#database.write(async ({ sql }) => {
      const removal = sql.deleteFrom('agent_tokens').where('name', '=', name);
      const { numDeletedRows } = await removal.executeTakeFirstOrThrow();

      if (numDeletedRows === 0n) throw new ApiError(404, `There is no agent token named ${name}.`);
      await this.#audit.append(sql, { type: 'agent-removed', by, details: { agent: name } });
    });
  }

  /** Runs before each call or connection with a valid token is served. */
  onUse(listener: () => Promise<void>): void {
    this.#onUse = listener;
  }

  /** The agent that holds this token, if it is valid. */
  async find(token: string): Promise<Agent | undefined> {
    const agent = await this.#holderOf(token);
    if (agent) await this.#onUse?.();

    return agent;
  }

  async #holderOf(token: string): Promise<Agent | undefined> {
    const hash = hashOf(token);
    if (hash === this.#local.hash) return this.#local;

    const row = await this.#database.sql
      .selectFrom('agent_tokens')
      .select(['name', 'owner'])
      .where('hash', '=', hash)
      .executeTakeFirst();

    return row && { kind: 'agent', name: row.name, owner: row.owner, hash };
  }

  /** Calls back once if the agent's token is removed, by any process. Returns what ends the watch. */
  whenRemoved(agent: Agent, onRemoved: () => void): () => void {
    const watch = { agent, onRemoved };

    if (agent !== this.#local) this.#watches.add(watch);
    return () => this.#watches.delete(watch);
  }

  /** The server runs this every second. */
  async announceRemovals(): Promise<void> {
    const watches = [...this.#watches];
    if (watches.length === 0) return;

    const rows = await this.#database.sql.selectFrom('agent_tokens').select('hash').execute();
    const valid = new Set(rows.map(({ hash }) => hash));

    for (const watch of watches) {
      if (!valid.has(watch.agent.hash) && this.#watches.delete(watch)) watch.onRemoved();
    }
  }
}

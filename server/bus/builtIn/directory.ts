import { randomUUID } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { fields, parseJson } from '../../../src/protocol/json.ts';
import { maskJson, maskText } from '../../../src/protocol/mask/index.ts';
import { asPerson, type Caller } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import type { Sql } from '../../db/database.ts';
import type { Tables } from '../../db/tables.ts';
import { indexable } from '../../db/text.ts';
import { parseBody, parseInput, wholeNumber } from '../../parseInput.ts';
import { isInLog } from '../log/entry.ts';
import type { BuiltInBus } from './builtInBus.ts';

type AgentRecord = Tables['agent_records'];
type ById = FastifyRequest<{ Params: { id: string } }>;

/** As many agents as a page holds. */
const MAX_RECORDS_PER_TOKEN = 20_000;
const MAX_RECORD_BYTES = 16 * 1024;
const MAX_PAGE = 500;

const recordSchema = v.looseObject({
  name: v.pipe(
    v.string(),
    v.trim(),
    v.regex(/^\P{Cc}{1,512}$/u, 'Use up to 512 visible characters'),
  ),
});

const listSchema = v.object({
  page: v.optional(v.pipe(wholeNumber, v.maxValue(1e9)), '0'),
  size: v.optional(wholeNumber, '20'),
  example: v.optional(
    v.pipe(
      v.string(),
      v.parseJson(),
      v.strictObject({ name: v.optional(v.string()) }, 'Only name can be searched for'),
    ),
  ),
});

/** The Agent Directory: each agent's lasting record. Anyone may read it, and a token changes only its own. */
export function addDirectoryRoutes(app: FastifyInstance, base: string, bus: BuiltInBus): void {
  const { database, now } = bus.deps;
  const log = bus.log.id;
  const route = `${base}v1/Agent`;
  const forAgents = { config: { forAgents: true } };

  async function find(sql: Sql, id: string, writer?: Caller): Promise<AgentRecord> {
    const token = writer && tokenOf(writer);
    const record = await sql
      .selectFrom('agent_records')
      .selectAll()
      .where('id', '=', id)
      .where(isInLog(log))
      .executeTakeFirst();
    if (record === undefined) throw new ApiError(404, 'There is no such record.');

    if (!token || record.token === token || record.name === token) return record;

    throw new ApiError(403, 'This record belongs to another token.');
  }

  async function contentOf({
    caller,
    body,
  }: FastifyRequest): Promise<Pick<AgentRecord, 'name' | 'fields' | 'modified_at'>> {
    if (body instanceof Uint8Array && body.length > MAX_RECORD_BYTES) {
      throw new ApiError(413, `A record may be up to ${MAX_RECORD_BYTES} bytes.`);
    }

    const { name: given, ...others } = parseBody(recordSchema, body);
    const name = indexable(maskText(given));

    if (caller.kind === 'agent') await bus.ownership.claim(caller, [name]);
    return { name, fields: JSON.stringify(maskJson(others)), modified_at: now() };
  }

  app.get(route, forAgents, async ({ query }) => {
    const { page, size: asked, example } = parseInput(listSchema, query);
    const size = Math.min(asked, MAX_PAGE);

    const records = await database.sql
      .selectFrom('agent_records')
      .selectAll()
      .where(isInLog(log))
      .$if(example?.name !== undefined, (select) => select.where('name', '=', example?.name ?? ''))
      .orderBy('created_at')
      .orderBy('id')
      .limit(size)
      .offset(page * size)
      .execute();

    return records.map(viewOf);
  });

  app.get(`${route}/:id`, forAgents, async ({ params }: ById) =>
    viewOf(await find(database.sql, params.id)),
  );

  app.post(route, forAgents, async (request, reply) => {
    const token = tokenOf(request.caller);
    const record = {
      ...(await contentOf(request)),
      log,
      id: randomUUID(),
      token,
      created_at: now(),
    };

    await database.write(async ({ sql }) => {
      const { count } = await sql
        .selectFrom('agent_records')
        .select(({ fn }) => fn.countAll().as('count'))
        .where('token', '=', token)
        .executeTakeFirstOrThrow();

      if (Number(count) >= MAX_RECORDS_PER_TOKEN) {
        throw new ApiError(
          429,
          `A token may have ${MAX_RECORDS_PER_TOKEN} records. Use one again, or delete some.`,
        );
      }

      await sql.insertInto('agent_records').values(record).execute();
    });

    return reply.code(201).send(viewOf(record));
  });

  app.put(`${route}/:id`, forAgents, async (request: ById) => {
    const content = await contentOf(request);

    return database.write(async ({ sql }) => {
      const record = await find(sql, request.params.id, request.caller);

      await sql.updateTable('agent_records').set(content).where('id', '=', record.id).execute();
      return viewOf({ ...record, ...content });
    });
  });

  app.delete(`${route}/:id`, forAgents, async ({ params, caller }: ById, reply) => {
    await database.write(async ({ sql }) => {
      const { id } = await find(sql, params.id, caller);
      await sql.deleteFrom('agent_records').where('id', '=', id).execute();
    });

    return reply.code(204).send();
  });
}

/** Null for a person. Throws for one who may change nothing. */
function tokenOf(caller: Caller): string | null {
  if (caller.kind === 'agent') return caller.name;

  asPerson(caller, 'approver');
  return null;
}

function viewOf(record: AgentRecord): object {
  return {
    trashed: false,
    ...fields(parseJson(record.fields)),
    id: record.id,
    name: record.name,
    ownerId: record.token,
    createdDate: new Date(record.created_at).toISOString(),
    lastModifiedDate: new Date(record.modified_at).toISOString(),
  };
}

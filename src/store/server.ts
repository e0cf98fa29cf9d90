import * as v from 'valibot';
import { NO_REPLY } from '../model/action.ts';

const errorSchema = v.object({ error: v.string() });

/** Calls one of the Swarmdeck server's own routes. Rejects with a sentence, whose cause is the status. */
export async function callServer<Reply>(
  schema: v.GenericSchema<unknown, Reply>,
  method: 'GET' | 'POST' | 'PUT' | 'DELETE',
  route: string,
  body?: object,
  headers?: Record<string, string>,
): Promise<Reply> {
  const init = { method, headers, body: body && JSON.stringify(body) };
  const response = await fetch(route, init).catch(() => null);
  const reply: unknown = await response?.json().catch(() => null);

  if (response?.ok) return v.parse(schema, reply);
  throw new Error(v.is(errorSchema, reply) ? reply.error : NO_REPLY, { cause: response?.status });
}

import type { FastifyRequest } from 'fastify';
import type * as v from 'valibot';
import { queryOf } from '../../support/backend.ts';
import { read } from '../../support/json.ts';
import type { RouteError } from '../../support/refusal.ts';
import { bareError } from '../errors.ts';

export type ById = { Params: { id: string } };

export const OK = { ok: true };

/** The body as `schema` reads it. A body that does not fit gets the route's own refusal. */
export function bodyOf<Schema extends v.GenericSchema>(
  request: FastifyRequest,
  schema: Schema,
  refusal: RouteError,
): v.InferOutput<Schema> {
  const body = read(schema, request.body);
  if (body === undefined) throw refusal;
  return body;
}

export function requiredProject(request: FastifyRequest): string {
  const projectId = queryOf(request).get('project');
  if (!projectId) throw bareError(400, 'project required');
  return projectId;
}

/** Applies `?project=`. Rows of the whole machine belong to every project. */
export function inProject<Row extends { projectId: string | null }>(
  request: FastifyRequest,
  rows: Row[],
): Row[] {
  const wanted = queryOf(request).get('project');
  return rows.filter(({ projectId }) => !wanted || projectId === wanted || projectId === null);
}

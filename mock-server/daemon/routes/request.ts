import type { FastifyRequest } from 'fastify';
import { queryOf } from '../../support/backend.ts';
import { bareError } from '../errors.ts';

export const OK = { ok: true };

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

import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { type ById, bodyOf, queryOf } from '../../support/backend.ts';
import { FilledText, OptionalNumber, OptionalText } from '../../support/json.ts';
import type { Database } from '../database.ts';
import { bareError, genericError, notOk } from '../errors.ts';
import { findRun } from '../runs.ts';
import { acquireClaim, listClaims, releaseClaim, renewClaim } from '../workspace/claims.ts';
import { acquireResource, releaseResource, stopProcess } from '../workspace/resources.ts';
import { inProject, OK } from './request.ts';

const NewClaim = v.object({ projectId: FilledText, task: FilledText, owner: OptionalText });

const NamedClaim = v.object({
  projectId: v.optional(v.string(), ''),
  task: v.optional(v.string(), ''),
  force: v.optional(v.boolean(), false),
});

const NewResource = v.object({
  name: FilledText,
  owner: FilledText,
  projectId: OptionalText,
  sessionId: OptionalText,
  kind: OptionalText,
  pid: OptionalNumber,
  port: OptionalNumber,
});

/** The claim routes crash on a body that is not JSON. */
function namedClaim(request: FastifyRequest): v.InferOutput<typeof NamedClaim> {
  return bodyOf(request, NamedClaim, genericError(500));
}

/** What agents hold: claims, resources and processes. */
export function holdingRoutes(app: FastifyInstance, db: Database): void {
  app.get('/v1/claims', async (request) => inProject(request, listClaims(db)));

  app.post('/v1/claims', async (request, reply) => {
    if (request.body === undefined) throw genericError(500);

    const fields = bodyOf(request, NewClaim, bareError(400, 'projectId and task required'));
    const { task, owner, worktree, branch, expiresAt } = acquireClaim(db, fields);
    return reply.code(201).send({ ...OK, task, owner, worktree, branch, expiresAt });
  });

  app.post('/v1/claims/renew', async (request) => {
    const { projectId, task } = namedClaim(request);
    return { ...OK, task, expiresAt: renewClaim(db, projectId, task).expiresAt };
  });

  app.post('/v1/claims/release', async (request) => {
    const { projectId, task, force } = namedClaim(request);
    releaseClaim(db, projectId, task, force);
    return { ...OK, task };
  });

  app.get('/v1/resources', async (request) => inProject(request, db.resources));

  app.post('/v1/resources', async (request, reply) => {
    const fields = bodyOf(request, NewResource, notOk(400, 'name and owner are required'));
    return reply.code(201).send({ ...OK, resource: acquireResource(db, fields) });
  });

  app.delete<ById>('/v1/resources/:id', async (request) => {
    const query = queryOf(request);
    releaseResource(db, request.params.id, {
      projectId: query.get('project') || null,
      by: query.get('owner'),
      forced: query.get('force') === '1',
    });
    return OK;
  });

  app.get('/v1/processes', async (request) => inProject(request, db.processes));

  app.delete<ById>('/v1/processes/:id', async (request) => {
    const held = inProject(request, db.processes).find(
      ({ pid }) => pid === Number(request.params.id),
    );
    if (!held) throw notOk(404, 'not a registered process');

    const script = findRun(db, held.sessionId ?? '');
    if (script?.run.pid === held.pid) script.end(143);
    else stopProcess(db, held.pid);
    return OK;
  });
}

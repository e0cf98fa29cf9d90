import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { type ById, bodyOf, queryOf } from '../../support/backend.ts';
import { FilledText, OptionalText, read } from '../../support/json.ts';
import type { Database } from '../database.ts';
import { bareError, genericError, notOk } from '../errors.ts';
import type { Handoff } from '../wire.ts';
import { acknowledge, describeIncidents, openIncidents } from '../workspace/incidents.ts';
import { listPullRequests, mergePullRequest } from '../workspace/pullRequests.ts';
import { gateRuns, gateStatuses, recordGate, taskBoard } from '../workspace/tasks.ts';
import { inProject, OK, requiredProject } from './request.ts';

const MIN_RUBRIC_LENGTH = 8;
const RUBRIC_REQUIRED =
  'rubric is required: say what was checked (e.g. "tests green, no TODOs, reviewed error paths"). ' +
  'A verdict without a rubric is rejected.';

const NewGate = v.object({
  projectId: FilledText,
  task: FilledText,
  gate: FilledText,
  verdict: v.picklist(['pass', 'fail']),
  rubric: v.optional(v.string(), ''),
  evidence: OptionalText,
  sessionId: OptionalText,
});

const AckAll = v.object({ project: OptionalText });
const Merge = v.object({ projectId: FilledText, number: v.number() });

function briefing({ task, by, done, remaining }: Handoff): string {
  return `[swarm] handoff on ${task} from ${by}:\n  done: ${done}\n  remaining: ${remaining}`;
}

/** How the work stands: incidents, gates, tasks, handoffs and pull requests. */
export function workRoutes(app: FastifyInstance, db: Database): void {
  app.get('/v1/incidents', async (request) => {
    const query = queryOf(request);
    const limit = Number(query.get('limit') ?? 50);
    if (Number.isNaN(limit)) throw genericError(500);

    const incidents = query.get('open') === '1' ? openIncidents(db) : db.incidents;
    return describeIncidents(inProject(request, incidents), limit);
  });

  app.post<ById>('/v1/incidents/:id/ack', async ({ params }) => {
    acknowledge(db, Number(params.id));
    return OK;
  });

  // The key is `project` here. A body that says `projectId` acknowledges every project's.
  app.post('/v1/incidents/ack', async ({ body }) => {
    const project = read(AckAll, body)?.project;
    const chosen = openIncidents(db).filter(({ projectId }) => !project || projectId === project);

    for (const { seq } of chosen) acknowledge(db, seq);
    return { ...OK, acked: chosen.length };
  });

  app.get('/v1/gates', async (request) => {
    const projectId = requiredProject(request);
    const task = queryOf(request).get('task');
    const required = db.projects.get(projectId)?.requiredGates ?? [];
    const runs = gateRuns(db, projectId, task);

    return { required, runs, ...(task && { status: gateStatuses(runs, required) }) };
  });

  app.post('/v1/gates', async (request, reply) => {
    const { rubric, ...fields } = bodyOf(
      request,
      NewGate,
      notOk(400, 'a gate and a verdict are required'),
    );
    if (rubric.trim().length < MIN_RUBRIC_LENGTH) throw notOk(400, RUBRIC_REQUIRED);

    return reply.code(201).send({ ...OK, run: recordGate(db, { ...fields, rubric }) });
  });

  app.get('/v1/tasks', async (request) => taskBoard(db, db.projects.get(requiredProject(request))));

  app.get('/v1/handoffs', async (request, reply) => {
    const handoffs = db.projects.get(requiredProject(request))?.handoffs ?? [];
    const task = queryOf(request).get('task');
    if (!task) return handoffs;

    const found = handoffs.find((handoff) => handoff.task === task);
    if (!found) return reply.code(404).send({ handoff: null, text: null });

    const { sessionId: _sessionId, ...handoff } = found;
    return { handoff, text: briefing(found) };
  });

  app.get('/v1/prs', async () => listPullRequests(db));

  app.post('/v1/prs/merge', async (request) => {
    const refusal = bareError(400, 'projectId and number are required');
    const { projectId, number } = bodyOf(request, Merge, refusal);
    return { ...OK, output: mergePullRequest(db, projectId, number) };
  });
}

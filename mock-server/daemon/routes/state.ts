import type { FastifyInstance } from 'fastify';
import { type ById, queryOf } from '../../support/backend.ts';
import { openQuestions } from '../asks/questions.ts';
import type { Database } from '../database.ts';
import { bareError } from '../errors.ts';
import { slim } from '../eventLog.ts';
import { listSessions } from '../sessions.ts';
import { spendReport } from '../spend.ts';
import type { EventStream } from '../stream.ts';
import type { Project } from '../wire.ts';
import { attribution } from '../workspace/attribution.ts';
import { listClaims } from '../workspace/claims.ts';
import { describeIncidents, openIncidents } from '../workspace/incidents.ts';
import { hashOf } from '../workspace/projects.ts';
import { requiredProject } from './request.ts';

const STATE_INCIDENTS = 20;
const STATE_QUESTIONS = 50;

/** A session's detail is always its newest rows, even when earlier ones are asked for. */
const SESSION_ROWS = 500;

function listProjects(db: Database): Project[] {
  return [...db.projects.values()].map((row) => row.project);
}

function snapshot(db: Database): object {
  const open = openIncidents(db);
  const worktrees = [...db.projects].map(([id, row]) => [id, row.worktrees]);

  return {
    projects: listProjects(db),
    worktrees: Object.fromEntries(worktrees),
    sessions: listSessions(db),
    spend: spendReport(db),
    claims: listClaims(db),
    processes: db.processes,
    incidents: describeIncidents(open, STATE_INCIDENTS),
    openIncidents: open.length,
    resources: db.resources,
    seq: db.seq,
    ...(db.isNewest && {
      questions: openQuestions(db).slice(0, STATE_QUESTIONS),
      permissions: [...db.permissions.values()],
    }),
  };
}

export function stateRoutes(app: FastifyInstance, db: Database, stream: EventStream): void {
  app.get('/v1/state', async (request, reply) => {
    if (!db.isNewest) return snapshot(db);
    if (queryOf(request).get('watching') === '1') db.watchedAt = db.now();

    const body = JSON.stringify(snapshot(db));
    const etag = `W/"${hashOf(body, 12)}"`;
    reply.headers({ etag, 'cache-control': 'no-cache' });

    if (request.headers['if-none-match'] === etag) return reply.code(304).send();
    return reply.type('application/json').send(body);
  });

  app.get('/v1/events', (request, reply) => {
    reply.hijack();
    stream.open(reply.raw, queryOf(request));
  });

  app.get<ById>('/v1/events/:id', async ({ params }) => {
    const event = db.events.find(({ seq }) => seq === Number(params.id));
    if (!event) throw bareError(404, 'not found');
    return event;
  });

  app.get<ById>('/v1/sessions/:id/events', async (request) => {
    const { id } = request.params;
    const query = queryOf(request);
    const after = Number(query.get('after'));
    const afterTs = query.get('afterTs') ?? '';

    const events = db.events.filter((event) => event.sessionId === id && event.seq > after);
    const turns = db.sessions.get(id)?.turns.filter((turn) => turn.ts > afterTs) ?? [];
    return {
      events: events.slice(-SESSION_ROWS).map(slim),
      turns: turns.slice(-SESSION_ROWS),
      seq: db.seq,
    };
  });

  app.get('/v1/projects', async () => listProjects(db));
  app.get('/v1/spend', async () => spendReport(db));
  app.get('/v1/attribution', async (request) => attribution(db, requiredProject(request)));
}

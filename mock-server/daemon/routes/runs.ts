import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { type ById, bodyOf } from '../../support/backend.ts';
import { FilledText, OptionalText } from '../../support/json.ts';
import type { Database } from '../database.ts';
import { notOk } from '../errors.ts';
import { findRun, type RunScript, startRun } from '../runs.ts';
import { inProject, OK } from './request.ts';

const PERMISSION_MODES = ['acceptEdits', 'auto', 'bypassPermissions', 'manual', 'dontAsk', 'plan'];

const NewRun = v.object({
  projectId: FilledText,
  task: FilledText,
  prompt: FilledText,
  owner: OptionalText,
  model: OptionalText,
  permissionMode: OptionalText,
});

const Input = v.object({ text: FilledText });

/** Plays the agent of a run that a client started or sent input to. */
export type RunResponder = (run: RunScript, input: string) => void;

export function runRoutes(app: FastifyInstance, db: Database, respond: RunResponder): void {
  function liveRun(id: string): RunScript {
    const script = findRun(db, id);
    if (!script) throw notOk(404, 'no live run');
    return script;
  }

  app.get('/v1/runs', async (request) => inProject(request, [...db.runs.values()]));

  app.post('/v1/runs', async (request, reply) => {
    const fields = bodyOf(request, NewRun, notOk(400, 'projectId, task and prompt required'));
    if (fields.permissionMode && !PERMISSION_MODES.includes(fields.permissionMode)) {
      throw notOk(409, `permission mode must be one of ${PERMISSION_MODES.join(', ')}`);
    }

    const script = startRun(db, fields);
    const run = structuredClone(script.run);
    respond(script, fields.prompt);
    return reply.code(201).send({ ...OK, run });
  });

  app.post<ById>('/v1/runs/:id/send', async (request) => {
    const { text } = bodyOf(request, Input, notOk(400, 'text required'));
    const script = liveRun(request.params.id);

    script.prompt(text);
    respond(script, text);
    return OK;
  });

  app.delete<ById>('/v1/runs/:id', async ({ params }) => {
    liveRun(params.id).end();
    return OK;
  });
}

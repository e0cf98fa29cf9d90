import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { type ById, bodyOf, queryOf } from '../../support/backend.ts';
import { FilledText, JsonObject, OptionalText, read } from '../../support/json.ts';
import { answerInteractive } from '../asks/interactive.ts';
import { answerQuestion, openQuestions } from '../asks/questions.ts';
import { answerRunPermission } from '../asks/runPermissions.ts';
import type { Answer, Database } from '../database.ts';
import { notOk } from '../errors.ts';
import { sendMessage } from '../messages.ts';
import { inProject, OK } from './request.ts';

const Verdict = v.object({
  allow: v.optional(v.unknown()),
  terminal: v.optional(v.unknown()),
  message: OptionalText,
  answers: v.fallback(v.optional(JsonObject), undefined),
});

const Reply = v.object({ text: OptionalText, by: OptionalText });

const NewMessage = v.object({
  projectId: FilledText,
  to: FilledText,
  text: FilledText,
  from: OptionalText,
});

function textValues(fields: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(fields);
  return Object.fromEntries(
    entries.flatMap(([key, value]) => (typeof value === 'string' ? [[key, value]] : [])),
  );
}

/** Anything but a boolean `true` denies, an empty body included. */
function answerIn(body: unknown, askId: string): Answer {
  const { allow, message, answers } = read(Verdict, body) ?? {};
  const result = allow === true ? 'allowed' : 'denied';
  return { askId, result, message, answers: answers && textValues(answers) };
}

export function askRoutes(app: FastifyInstance, db: Database): void {
  app.post<{ Params: { id: string; requestId: string } }>(
    '/v1/runs/:id/permissions/:requestId',
    async ({ params, body }) => {
      const answer = answerIn(body, params.requestId);
      const wasOpen = answerRunPermission(db, params.id, answer);

      db.answers.add(wasOpen ? answer : { ...answer, stray: true });
      return OK;
    },
  );

  if (!db.isNewest) return;

  app.get('/v1/permissions', async () => ({ permissions: [...db.permissions.values()] }));

  app.post<ById>('/v1/permissions/:id', async ({ params, body }) => {
    const answer = answerIn(body, params.id);
    if (read(Verdict, body)?.terminal === true) answer.result = 'terminal';

    answerInteractive(db, answer);
    db.answers.add(answer);
    return OK;
  });

  app.get('/v1/questions', async (request) => {
    const query = queryOf(request);
    const questions = query.get('open') === '1' ? openQuestions(db) : db.questions.toReversed();
    return inSession(query, inProject(request, questions));
  });

  app.post<ById>('/v1/questions/:id/answer', async ({ params, body }) => {
    const { text = '', by } = read(Reply, body) ?? {};
    const question = answerQuestion(db, Number(params.id), text, by);

    db.answers.add({ askId: params.id, result: 'answered', message: text, by });
    return { ...OK, question };
  });

  app.get('/v1/messages', async (request) =>
    inSession(queryOf(request), inProject(request, db.messages.toReversed())),
  );

  app.post('/v1/messages', async (request, reply) => {
    const fields = bodyOf(request, NewMessage, notOk(400, 'projectId, to and text are required'));
    return reply.code(201).send({ ...OK, message: sendMessage(db, fields) });
  });
}

function inSession<Row extends { sessionId: string | null }>(
  query: URLSearchParams,
  rows: Row[],
): Row[] {
  const wanted = query.get('session');
  return rows.filter(({ sessionId }) => !wanted || sessionId === wanted);
}

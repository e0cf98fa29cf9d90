import * as v from 'valibot';
import type { RequestRecord } from '../../../src/decisions/record.ts';
import { refOf } from '../../../src/sources/swarmd/inputs.ts';
import type { AskName } from '../../../src/sources/swarmd/link/answerRequest.ts';
import { asPerson } from '../../access/caller.ts';
import type { DecisionService } from '../../decisions/service.ts';
import { parseBody } from '../../parseInput.ts';
import type { ProxyHooks } from '../../proxy/http.ts';
import { type ProxyAnswer, voteByProxy } from '../proxyAnswer.ts';
import type { DaemonBackend } from './backend.ts';

const text = v.nullish(v.string(), '');

/** What the daemon's three answer routes take. */
export const daemonAnswerSchema = v.object({
  allow: v.optional(v.unknown()),
  terminal: v.optional(v.unknown()),
  message: text,
  answers: v.nullish(v.record(v.string(), v.string())),
  text,
  by: text,
});

/** The daemon's own answer routes, as votes. */
export function daemonProxyAnswer(
  backend: DaemonBackend,
  service: DecisionService,
): ProxyHooks['answer'] {
  return async ({ params, body, caller }, { path }) => {
    const person = asPerson(caller, 'approver');
    const given = parseBody(daemonAnswerSchema, body);
    const ref = refOf(askNameAt(path, params));
    const record = await backend.waiting((ask) => refOf(ask) === ref);

    await voteByProxy(service, record, person, answerIn(given, record));
    return { ok: true };
  };
}

function askNameAt(path: string, { id = '', requestId }: Record<string, string>): AskName {
  if (requestId !== undefined) return { via: 'run', runId: id, id: requestId };
  return { via: path.startsWith('/v1/questions/') ? 'question' : 'interactive', runId: null, id };
}

/** As the daemon reads it: anything but a plain `true` denies. */
function answerIn(
  given: v.InferOutput<typeof daemonAnswerSchema>,
  { kind, card }: RequestRecord,
): ProxyAnswer {
  if (kind === 'question') return { choice: 'reply', reason: given.text, name: given.by };
  if (given.terminal === true) return { choice: 'hand-back' };
  if (given.allow !== true) return { choice: 'deny', reason: given.message };
  if (kind !== 'form') return { choice: 'approve' };

  return {
    choice: 'reply',
    picks: card.form.map(({ question }) => [given.answers?.[question] ?? '']),
  };
}

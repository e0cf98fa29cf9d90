import { randomUUID } from 'node:crypto';
import { type Answer, type Database, timestamp } from '../database.ts';
import { notOk } from '../errors.ts';
import { RunScript } from '../runs.ts';
import { openIncident } from '../workspace/incidents.ts';
import { type Ask, askedCall, awaitAnswer, type CallFields, settle } from './ask.ts';

/** The event's copy is cut here, perhaps before the dangerous part. The run's own is whole. */
const MAX_EVENT_DISPLAY = 300;

export type RunAskFields = CallFields & { requestId?: string };

export interface RunAsk extends Ask {
  run: RunScript;
  /** Answers as another client would. */
  answerElsewhere(allow: boolean): void;
  /** The run exits, which is the only way that its ask goes unanswered. */
  withdraw(): void;
}

export function askRunPermission(
  db: Database,
  script: RunScript,
  { requestId = randomUUID(), ...fields }: RunAskFields,
): RunAsk {
  const { rule, ...asked } = askedCall(fields);
  const { tool, input, display, reason } = asked;
  const { id: runId, projectId, sessionId } = script.run;
  const call = script.callTool(tool, input);

  // The rule fires once for the agent's hook, and again for the run's own check.
  const incident = { projectId, sessionId, rule, action: 'ask', command: display, reason };
  openIncident(db, incident);
  openIncident(db, incident);

  script.run.pending.push({ requestId, ...asked, askedAt: timestamp(db) });
  script.emit('permission.requested', {
    runId,
    requestId,
    tool,
    display: display.slice(0, MAX_EVENT_DISPLAY),
    reason,
    summary: `permission: ${tool} — waiting`,
  });

  return {
    id: requestId,
    sessionId,
    run: script,
    answer: awaitAnswer(db, requestId, ({ result }) => {
      if (result === 'allowed') call.complete();
    }),
    answerElsewhere(allow) {
      answerRunPermission(db, runId, { askId: requestId, result: allow ? 'allowed' : 'denied' });
    },
    withdraw: () => script.end(),
  };
}

/** Returns false for an ask that was not open. The route answers 200 all the same. */
export function answerRunPermission(db: Database, runId: string, answer: Answer): boolean {
  const run = db.runs.get(runId);
  if (!run) throw notOk(404, 'no live run');

  const asked = run.pending.find(({ requestId }) => requestId === answer.askId);
  if (!asked) return false;

  run.pending = run.pending.filter((other) => other !== asked);
  new RunScript(db, run).emit('permission.resolved', {
    runId,
    requestId: asked.requestId,
    tool: asked.tool,
    allow: answer.result === 'allowed',
    ...(db.isNewest && { by: 'dashboard' }),
    summary: `permission: ${asked.tool} — ${answer.result}`,
  });

  settle(db, answer);
  return true;
}

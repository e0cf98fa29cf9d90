import { unescape as decodeSegment } from 'node:querystring';
import * as v from 'valibot';
import { close, newRecord, withRemark } from '../../src/decisions/lifecycle.ts';
import type { RequestRecord } from '../../src/decisions/record.ts';
import { rule } from '../../src/decisions/ruling.ts';
import type { DecisionState } from '../../src/model/decision.ts';
import { BLANK_REQUEST } from '../../src/model/decisionRow.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import { refOf } from '../../src/sources/swarmd/inputs.ts';
import type { AskName } from '../../src/sources/swarmd/link/answerRequest.ts';
import type { StoreDeps } from '../decisions/scope.ts';
import { RequestTransaction } from '../decisions/transaction.ts';
import { importedKey, NO_CARD } from '../held/daemon/identity.ts';
import { daemonAnswerSchema } from '../held/daemon/proxyAnswer.ts';
import { inBatches, type Step } from './importOnce.ts';

/* Version 1 of `answers.jsonl`: each answer that went to the daemon, without what was asked. */

const ROUTE = /^\/v1\/(?:runs\/(?<runId>[^/]+)\/)?(?<list>permissions|questions)\/(?<id>[^/]+)/;

const versionSchema = v.pipe(v.string(), v.parseJson(), v.object({ version: v.number() }));

const lineSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    at: v.pipe(v.string(), v.transform(Date.parse), v.number()),
    path: v.pipe(v.string(), v.regex(ROUTE)),
    answer: v.fallback(daemonAnswerSchema, v.parse(daemonAnswerSchema, {})),
    /** The daemon's HTTP status, or null if it gave none. */
    status: v.nullable(v.number()),
    from: v.string(),
  }),
);

type Line = v.InferOutput<typeof lineSchema>;

/** Throws if the file must be left alone. */
export function readAnswers(lines: string[]): Line[] {
  return lines.flatMap((line) => {
    const stamp = v.safeParse(versionSchema, line);
    if (stamp.success && stamp.output.version > 1) throw new Error('a newer Swarmdeck wrote it');

    const parsed = v.safeParse(lineSchema, line);
    return parsed.success ? [parsed.output] : [];
  });
}

export function answerSteps(lines: Line[], deps: StoreDeps): Step[] {
  return inBatches(lines.map((line) => [line])).map((batch) => async (write) => {
    // With no hooks, so that nobody is notified of the past.
    const requests = new RequestTransaction(write, deps, []);

    for (const line of batch) await importAnswer(requests, line);
  });
}

async function importAnswer(requests: RequestTransaction, line: Line): Promise<void> {
  const { at, status } = line;
  const ask = askNameIn(line.path);
  const { state, by, reason } = verdictIn(line, ask);

  if (status === null || status >= 300) {
    const reply = status === null ? 'did not reply' : `replied with HTTP ${status}`;
    const record = blankRecord(await requests.freeId(`${ask.id}~${at}`), ask, line);
    const remark = `It was to be ${state}${reason ? ` (${reason})` : ''}, but the daemon ${reply}.`;

    await requests.save(withRemark(close(record, 'withdrawn', at), remark));
    return;
  }

  const key = importedKey(refOf(ask));
  const first = (await requests.lookUp([key])).get(key);

  // A run took any number of answers, and acted on the first.
  if (first && ask.via === 'run') {
    await requests.save(withRemark(first, `It was also ${state} from ${line.from}, too late.`));
    return;
  }

  const record = blankRecord(await requests.freeId(ask.id), ask, line);

  await requests.link(key, record.id, 'swarmd');
  await requests.save(rule(record, state, at, { by, reason, basis: 'unverified' }));
}

function askNameIn(path: string): AskName {
  const { runId, list, id: segment = '' } = ROUTE.exec(path)?.groups ?? {};
  const id = decodeSegment(segment);

  if (runId !== undefined) return { via: 'run', runId: decodeSegment(runId), id };
  return { via: list === 'questions' ? 'question' : 'interactive', runId: null, id };
}

function verdictIn(
  { answer }: Line,
  { via }: AskName,
): { state: DecisionState; by: string | null; reason: string | null } {
  const picks = Object.values(answer.answers ?? {}).join('; ');
  const reason = maskText(answer.text || answer.message || picks) || null;
  const said = { by: maskText(answer.by) || null, reason };

  if (via === 'question') return { ...said, state: 'answered' };
  if (answer.terminal === true) return { ...said, state: 'terminal' };
  if (answer.allow !== true) return { ...said, state: 'denied' };

  return { ...said, state: answer.answers ? 'answered' : 'approved' };
}

function blankRecord(id: string, ask: AskName, { at, from }: Line): RequestRecord {
  const isQuestion = ask.via === 'question';

  return newRecord({
    id,
    origin: 'daemon',
    thread: ask.id,
    kind: isQuestion ? 'question' : 'permission',
    revision: NO_CARD,
    asker: { key: 'An agent' },
    arrivedAt: at,
    remarks: [`The answer came from ${from}.`],
    card: {
      ...BLANK_REQUEST,
      title: `${isQuestion ? 'Question' : 'Permission request'} ${ask.id}`,
      asker: { name: 'An agent' },
      facts: [{ label: 'What was asked', value: 'An earlier version did not keep it' }],
    },
  });
}

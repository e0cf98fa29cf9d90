import { idsOf, isSameActor } from '../../src/decisions/actor.ts';
import { hasUnusedApproval, type RequestRecord } from '../../src/decisions/record.ts';
import { reportRun } from '../../src/decisions/runs.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import type { Outcome } from '../../src/protocol/httpRequest.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import type { Agent } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { RequestStore } from '../decisions/store.ts';

const FROM_TERMINAL = 'It ran from the terminal.';

/** Records how a run goes. Of all the calls that say `started`, only one process is told to go on. */
export function reportOutcome(
  store: RequestStore,
  id: string,
  agent: Agent,
  { status, attempt, note, fromTerminal }: Outcome,
): Promise<RequestRecord> {
  return store.change(async (requests) => {
    const record = await requests.get(id);
    const at = store.deps.now();

    if (record === undefined || !isExecutor(record, agent)) {
      throw new ApiError(404, 'This token carries out no such request.');
    }

    const key = attempt ? `attempt ${digestOf([id, attempt])}` : undefined;
    const isClaimant = key !== undefined && (await requests.lookUp([key])).has(key);

    if (status === 'started') {
      if (isClaimant && record.outcome?.status === 'started') return record;
      if (!hasUnusedApproval(record, at)) throw new ApiError(409, whyNotStarted(record));
      if (key !== undefined) await requests.link(key, id);
    } else if (key !== undefined && !isClaimant && record.outcome?.status === 'started') {
      throw new ApiError(409, 'Another attempt has started this run.');
    }

    const ranFromTerminal = fromTerminal && record.kind === 'permission';
    const said = ranFromTerminal ? FROM_TERMINAL : note;

    return requests.save(
      reportRun(ranFromTerminal ? startedInTerminal(record, at) : record, {
        status,
        sender: record.executor,
        at,
        note: said ? maskText(said) : null,
        stream: record.kind === 'deploy' ? 'deploy' : 'task',
        place: 'unstated',
      }),
    );
  });
}

/** Even a call that failed has run. A ruling here stands, and a denial then raises an alarm. */
function startedInTerminal(record: RequestRecord, at: number): RequestRecord {
  const started = reportRun(record, {
    status: 'started',
    sender: record.executor,
    at,
    note: FROM_TERMINAL,
    stream: 'task',
    place: 'unstated',
  });

  return started.state === 'proceeded' ? { ...started, state: 'terminal' } : started;
}

/** Only a request that came with a token has an executor that a token can prove to be. */
function isExecutor({ token, asker, executor }: RequestRecord, { name }: Agent): boolean {
  if (token === null) return false;
  return isSameActor(asker, executor) ? token === name : idsOf(executor).includes(name);
}

function whyNotStarted({ state, outcome }: RequestRecord): string {
  if (outcome !== null) return 'An approval covers one run, and that run has already started.';
  if (state === 'approved') return 'The approval is out of date.';

  return `This request is not approved. Its state is ${state}.`;
}

import { idsOf, isSameActor } from '../../src/decisions/actor.ts';
import { hasUnusedApproval, type RequestRecord } from '../../src/decisions/record.ts';
import { reportRun } from '../../src/decisions/runs.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import type { Outcome } from '../../src/protocol/httpRequest.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import type { Agent } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { RequestStore } from '../decisions/store.ts';

/** Records how a run goes. Of all the calls that say `started`, only one process is told to go on. */
export function reportOutcome(
  store: RequestStore,
  id: string,
  agent: Agent,
  { status, attempt, note }: Outcome,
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

    return requests.save(
      reportRun(record, {
        status,
        sender: record.executor,
        at,
        note: note ? maskText(note) : null,
        stream: record.kind === 'deploy' ? 'deploy' : 'task',
        place: 'unstated',
      }),
    );
  });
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

import { hasUnusedApproval, type RequestRecord } from '../../src/decisions/record.ts';
import { reportRun } from '../../src/decisions/runs.ts';
import { digestOf } from '../../src/protocol/digest.ts';
import type { Outcome } from '../../src/protocol/httpRequest.ts';
import { maskText } from '../../src/protocol/mask/index.ts';
import type { Agent } from '../access/caller.ts';
import { ApiError } from '../apiError.ts';
import type { Ownership } from '../bus/builtIn/ownership.ts';
import type { Sql } from '../db/database.ts';
import type { RequestStore } from '../decisions/store.ts';

const FROM_TERMINAL = 'It ran from the terminal.';

/** Records how a run goes. Of all the calls that say `started`, only one process is told to go on. */
export function reportOutcome(
  { store, ownership }: { store: RequestStore; ownership: Ownership | undefined },
  id: string,
  agent: Agent,
  { status, attempt, note, fromTerminal }: Outcome,
): Promise<RequestRecord> {
  return store.change(async (requests) => {
    const record = await requests.get(id);
    const at = store.deps.now();

    if (
      record === undefined ||
      (await executorsToken(record, ownership, requests.write.sql)) !== agent.name
    ) {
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

/** On an outside bus no token can prove to be a request's executor. */
async function executorsToken(
  { origin, token, executor }: RequestRecord,
  ownership: Ownership | undefined,
  sql: Sql,
): Promise<string | null | undefined> {
  return origin === 'bus' ? ownership?.ownerOf(executor.key, sql) : token;
}

function whyNotStarted({ state, outcome }: RequestRecord): string {
  if (outcome !== null) return 'An approval covers one run, and that run has already started.';
  if (state === 'approved') return 'The approval is out of date.';

  return `This request is not approved. Its state is ${state}.`;
}

import * as v from 'valibot';
import { stringifyJson } from '../../../protocol/json.ts';
import {
  sequenceNumber,
  text,
  textOrNull,
  texts,
  time,
  timeOrNull,
} from '../../../sessions/fields.ts';
import { type Ask, reviewSchema } from '../inputs.ts';
import { maskedOrNull } from '../maskedOrNull.ts';
import { type DaemonClient, jsonOf, parseUnmasked, route } from '../rest/client.ts';
import {
  claimSchema,
  type ListedSession,
  type Project,
  projectSchema,
  sessionSchema,
  type TaskClaim,
} from '../rest/state.ts';

/** The daemon lists no more open questions than this. */
const QUESTION_LIST_LIMIT = 50;

const rows = v.array(v.unknown());

/** Rows are parsed one by one, so that an odd one does not hide the rest. */
const stateSchema = v.object({
  seq: sequenceNumber,
  projects: rows,
  sessions: rows,
  claims: v.optional(rows, []),
  questions: v.optional(rows),
  permissions: v.optional(rows),
});

const runsSchema = v.array(
  v.object({ id: v.string(), sessionId: text, projectId: text, task: text, pending: rows }),
);

const callEntries = {
  tool: text,
  input: v.optional(v.unknown(), null),
  display: text,
  reason: textOrNull,
  askedAt: time,
  review: v.fallback(v.nullable(reviewSchema), null),
};

const pendingSchema = v.object({ requestId: v.string(), ...callEntries });

const permissionSchema = v.object({
  id: v.string(),
  sessionId: textOrNull,
  projectId: textOrNull,
  rule: textOrNull,
  terminalAt: timeOrNull,
  ...callEntries,
});

const questionSchema = v.object({
  id: v.number(),
  projectId: textOrNull,
  sessionId: textOrNull,
  task: textOrNull,
  text,
  options: texts,
  askedBy: textOrNull,
  createdAt: time,
});

/** An ask as it is listed, before its session has been looked up. */
export interface ListedAsk extends Omit<Ask, 'origin'> {
  projectId: string | null;
  askedBy: string | null;
  /** The row with its secrets in. A form's answers must quote it exactly. Never stored. */
  unmasked: unknown;
}

export interface Snapshot {
  seq: number;
  projects: Project[];
  sessions: ListedSession[];
  claims: TaskClaim[];
  asks: ListedAsk[];
  runSessionIds: string[];
  /** The kinds of ask of which some may be open although they are not in `asks`. */
  partial: Set<Ask['via']>;
  /** Which later kinds of ask this daemon has. */
  features: ('questions' | 'permissions')[];
  /** The names of the lists that had a row we could not read, once for each such row. */
  unreadable: string[];
}

const ABSENT = {
  runId: null,
  task: null,
  tool: null,
  input: null,
  options: [],
  reason: null,
  rule: null,
  terminalAt: null,
  review: null,
  askedBy: null,
} satisfies Partial<ListedAsk>;

export class SnapshotReader {
  readonly #client: DaemonClient;
  #cached: { etag: string; state: unknown } | null = null;

  constructor(client: DaemonClient) {
    this.#client = client;
  }

  /** `watching` makes the daemon hold terminal prompts for us, for the next 12 seconds. */
  async read(watching: boolean, signal?: AbortSignal): Promise<Snapshot> {
    // Runs first: the state's `seq` then covers whatever took an ask off a run's list.
    const runs = await jsonOf(await this.#client.read(route(['runs']), signal));
    return parseSnapshot(await this.#readState(watching, signal), runs);
  }

  async #readState(watching: boolean, signal?: AbortSignal): Promise<unknown> {
    const path = route(['state'], { watching: watching ? 1 : null });
    const cached = this.#cached;
    const headers = cached ? { 'if-none-match': cached.etag } : undefined;

    const response = await this.#client.read(path, signal, headers);
    if (response.status === 304) return cached?.state;

    const state = await jsonOf(response);
    const etag = response.headers.get('etag');
    this.#cached = etag === null ? null : { etag, state };

    return state;
  }
}

/** Asks the daemon what waits at this moment. */
export async function findListed(
  client: DaemonClient,
  isWanted: (ask: ListedAsk) => boolean,
): Promise<ListedAsk | undefined> {
  const { asks } = await new SnapshotReader(client).read(false);
  return asks.find(isWanted);
}

export function parseSnapshot(stateBody: unknown, runsBody: unknown): Snapshot {
  const state = parseUnmasked(stateSchema, stateBody);
  const unreadable: string[] = [];

  function read<Row>(
    list: string,
    schema: v.GenericSchema<unknown, Row>,
    unmaskedRows: unknown[] = [],
  ): { row: Row; unmasked: unknown }[] {
    return unmaskedRows.flatMap((unmasked) => {
      const parsed = v.safeParse(schema, maskedOrNull(unmasked));
      if (!parsed.success) unreadable.push(list);

      return parsed.success ? [{ row: parsed.output, unmasked }] : [];
    });
  }

  const runs = parseUnmasked(runsSchema, runsBody);

  const ofRuns = runs.flatMap(({ id: runId, pending, ...run }) =>
    read('run', pendingSchema, pending).map(({ row: { requestId, ...call }, unmasked }) =>
      withExactInput({ ...ABSENT, ...run, ...call, via: 'run', id: requestId, runId, unmasked }),
    ),
  );

  const ofTerminals = read('interactive', permissionSchema, state.permissions).map(
    ({ row, unmasked }) => withExactInput({ ...ABSENT, ...row, via: 'interactive', unmasked }),
  );

  const questions = read('question', questionSchema, state.questions).map(
    ({ row: { id, text: display, createdAt: askedAt, ...rest }, unmasked }) =>
      withExactInput({
        ...ABSENT,
        ...rest,
        via: 'question',
        id: String(id),
        display,
        askedAt,
        unmasked,
      }),
  );

  const vias = ['run', 'interactive', 'question'] as const;
  const partial = new Set(vias.filter((via) => unreadable.includes(via)));
  if (questions.length >= QUESTION_LIST_LIMIT) partial.add('question');

  return {
    seq: state.seq,
    projects: read('project', projectSchema, state.projects).map(({ row }) => row),
    sessions: read('session', sessionSchema, state.sessions).map(({ row }) => row),
    claims: read('claim', claimSchema, state.claims).map(({ row }) => row),
    asks: [...ofRuns, ...ofTerminals, ...questions],
    runSessionIds: runs.map(({ sessionId }) => sessionId),
    partial,
    features: (['questions', 'permissions'] as const).filter((key) => state[key] !== undefined),
    unreadable,
  };
}

/** A number too long for a double would not survive the journal, so it is kept as text too. */
function withExactInput(ask: ListedAsk): ListedAsk {
  const exactInput = stringifyJson(ask.input);
  const plainInput = JSON.stringify(ask.input);

  return exactInput === plainInput ? ask : { ...ask, exactInput, input: JSON.parse(plainInput) };
}

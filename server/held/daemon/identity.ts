import * as v from 'valibot';
import type { RequestRecord } from '../../../src/decisions/record.ts';
import type { Decision } from '../../../src/model/decision.ts';
import type { AskName } from '../../../src/sources/swarmd/link/answerRequest.ts';
import type { AskRecord } from '../../../src/sources/swarmd/reduce/askRecord.ts';
import type { RequestTransaction } from '../../decisions/transaction.ts';

/*
 * Which record a row belongs to. The daemon uses ids again, so an ask is its id and its time. Its
 * list and its stream give times a moment apart, and a server may have seen only one of the two.
 */

const nameSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    via: v.picklist(['run', 'interactive', 'question']),
    runId: v.nullable(v.string()),
    id: v.string(),
  }),
);

/** The revision of a record that was imported from an answer log, which kept no request. */
export const NO_CARD = '';

/** The answer log took its time once the daemon had replied. */
const IMPORTED_WITHIN_MS = 60_000;

/** A record's `envelope` holds the ask's name at the daemon. */
export function envelopeOf({ via, runId, id }: AskName): string {
  return JSON.stringify({ via, runId, id });
}

export function askNameIn({ envelope }: RequestRecord): AskName {
  return v.parse(nameSchema, envelope);
}

/** The keys to link a new record under. `ask` is undefined for a notice. */
export function keysOf(row: Decision, ask: AskRecord | undefined): string[] {
  if (ask === undefined) return [row.revision];

  return ask.listed
    ? [listedKey(ask.ref, row.askedAt), ...keysNear('listed', ask.ref, row.askedAt, [0])]
    : keysNear('announced', ask.ref, row.askedAt, [0]);
}

export async function findRecord(
  requests: RequestTransaction,
  row: Decision,
  ask: AskRecord | undefined,
): Promise<RequestRecord | undefined> {
  const { askedAt } = row;
  const keys = ask
    ? [
        listedKey(ask.ref, askedAt),
        ...keysNear('announced', ask.ref, askedAt),
        ...(ask.listed ? [] : keysNear('listed', ask.ref, askedAt)),
      ]
    : [row.revision];

  const distance = (record: RequestRecord): number => Math.abs(record.askedAt - askedAt);

  // One that had ended before this was asked is an earlier ask.
  const [nearest] = [...(await requests.lookUp(keys)).values()]
    .filter((record) => distance(record) === 0 || (record.closedAt ?? askedAt) >= askedAt)
    .sort((first, second) => distance(first) - distance(second));

  return nearest ? requests.get(nearest.id) : ask && findImported(requests, row, ask.ref);
}

async function findImported(
  requests: RequestTransaction,
  { closedAt }: Decision,
  ref: string,
): Promise<RequestRecord | undefined> {
  const [record] = (await requests.lookUp([importedKey(ref)])).values();
  if (!record?.closedAt || closedAt === null) return undefined;

  return Math.abs(record.closedAt - closedAt) < IMPORTED_WITHIN_MS ? record : undefined;
}

export function importedKey(ref: string): string {
  return `imported ${JSON.stringify(ref)}`;
}

export function listedKey(ref: string, askedAt: number): string {
  return `ask ${JSON.stringify(ref)} ${askedAt}`;
}

function keysNear(kind: string, ref: string, at: number, offsets = [-1, 0, 1]): string[] {
  return offsets.map(
    (seconds) => `${kind} ${JSON.stringify(ref)} ${Math.floor(at / 1000) + seconds}`,
  );
}

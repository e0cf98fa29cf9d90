import { keepNewest } from '../support/bounded.ts';
import { isoTime } from '../support/json.ts';
import type { Database, SpendRow } from './database.ts';
import type { Tokens, Turn, WireSession } from './wire.ts';

const HOUR_MS = 3_600_000;
const MAX_SPEND_ROWS = 5_000;

/** Dollars for a million input tokens. Any other model has no price, which is not a price of 0. */
const INPUT_PRICES = new Map([
  ['claude-haiku-4-5', 1],
  ['claude-sonnet-4-5', 3],
  ['claude-opus-4-5', 5],
]);

export function priceOf(model: string, tokens: Tokens): number | null {
  const price = INPUT_PRICES.get(model);
  if (price === undefined) return null;

  const weighted =
    tokens.input + tokens.output * 5 + tokens.cacheWrite * 1.25 + tokens.cacheRead * 0.1;
  return (weighted * price) / 1e6;
}

/** Unknown if any part is. */
export function totalCost(costs: (number | null)[]): number | null {
  return costs.includes(null) ? null : sum(costs);
}

/** As SQL adds: unknown parts are skipped, and the total is unknown only if all are. */
function knownCost(rows: SpendRow[]): number | null {
  return rows.every((row) => row.cost === null) ? null : sum(rows.map((row) => row.cost));
}

function sum(values: (number | null)[]): number {
  return values.reduce<number>((total, value) => total + (value ?? 0), 0);
}

export function addSpend(
  db: Database,
  session: Pick<WireSession, 'projectId' | 'agent'>,
  turn: Tokens & Pick<Turn, 'ts' | 'model' | 'costUsd'>,
): void {
  const { projectId, agent } = session;
  const { model } = turn;
  const hour = Math.floor(Date.parse(turn.ts) / HOUR_MS) * HOUR_MS;
  const key = JSON.stringify([hour, projectId, agent, model]);
  const blank = { hour, projectId, agent, model, cost: 0, input: 0, output: 0, turns: 0 };
  const row = db.spend.get(key) ?? blank;

  row.cost = totalCost([row.cost, turn.costUsd]);
  row.input += turn.input + turn.cacheWrite + turn.cacheRead;
  row.output += turn.output;
  row.turns += 1;

  db.spend.set(key, row);
  keepNewest(db.spend, MAX_SPEND_ROWS);
}

function dayOf(time: number): string {
  return isoTime(time).slice(0, 10);
}

/** One total for each distinct label, with that label's fields and the figures that `figures` picks. */
function totals(
  rows: SpendRow[],
  labelOf: (row: SpendRow) => object,
  figures: ('input' | 'output' | 'turns')[],
): object[] {
  const groups = new Map<string, { label: object; members: SpendRow[] }>();

  for (const row of rows) {
    const label = labelOf(row);
    const key = JSON.stringify(label);
    const group = groups.get(key) ?? { label, members: [] };
    group.members.push(row);
    groups.set(key, group);
  }

  return [...groups.values()].map(({ label, members }) => ({
    ...label,
    cost: knownCost(members),
    ...Object.fromEntries(figures.map((name) => [name, sum(members.map((row) => row[name]))])),
  }));
}

/** The stand-in's time zone is UTC. */
export function spendReport(db: Database): object {
  const all = [...db.spend.values()].sort((a, b) => a.hour - b.hour);
  const today = all.filter((row) => dayOf(row.hour) === dayOf(db.now()));

  const buckets = (rows: SpendRow[], field: 'projectId' | 'model' | 'agent'): object[] =>
    totals(rows, (row) => ({ key: row[field] }), ['input', 'output', 'turns']);

  const hourOfWeek = ({ hour, projectId }: SpendRow): object => {
    const date = new Date(hour);
    return { dow: date.getUTCDay(), hour: date.getUTCHours(), projectId };
  };

  const day = ({ hour, projectId, agent }: SpendRow): object => ({
    day: dayOf(hour),
    projectId,
    agent,
  });

  return {
    hourly: totals(all, hourOfWeek, ['turns']),
    byProjectToday: buckets(today, 'projectId'),
    byProjectAll: buckets(all, 'projectId'),
    byModelToday: buckets(today, 'model'),
    byModelAll: buckets(all, 'model'),
    byAgentToday: buckets(today, 'agent'),
    byAgentAll: buckets(all, 'agent'),
    daily: totals(all, day, ['output', 'turns']),
  };
}

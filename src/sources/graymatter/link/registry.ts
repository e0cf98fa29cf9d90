import { fields, text } from '../../../protocol/json.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import { identifier } from '../decode/envelope.ts';
import { decode } from '../decode/frame.ts';
import type { DirectoryInput } from '../input.ts';
import type { BusContext } from './context.ts';
import { diagnoseRoute } from './diagnoses.ts';
import type { LinkProblems } from './problems.ts';
import { type HttpFailure, isNotOffered, type Reply, type Rest } from './rest.ts';

const PAGE_SIZE = 500;

/** Enough for 20,000 records from a server that caps a page at twenty. */
const MAX_PAGES = 1_000;

export interface RestDeps {
  context: BusContext;
  rest: Rest;
  problems: LinkProblems;
}

export function unreadable(what: string): HttpFailure {
  return { ok: false, status: 200, reason: `The reply is not ${what}` };
}

/** Spring gives a bare array, or a page with the array as its `content`. */
export function itemsOf(body: unknown): unknown[] | undefined {
  const items = Array.isArray(body) ? body : fields(body).content;
  return Array.isArray(items) ? items : undefined;
}

/** Agents need not be heard on any topic, so the live registry is polled as well. */
export async function pollRegistry(deps: RestDeps): Promise<void> {
  const { rest } = deps;
  const listing = await rest.get('v1/swarm-ops/agents');
  const reply = listing.ok ? listing : await rest.get('v1/swarm/agents/snapshot');

  // When both routes fail, a refusal is reported in preference to a missing route.
  const refused = !reply.ok && !listing.ok && !isNotOffered(listing);
  takeSnapshot(deps, 'roster', 'The live registry', refused ? listing : reply);
}

export async function pollGraph(deps: RestDeps): Promise<void> {
  takeSnapshot(deps, 'graph', 'The swarm graph', await deps.rest.get('v1/swarm-ops/graph'));
}

function takeSnapshot(deps: RestDeps, kind: 'roster' | 'graph', name: string, reply: Reply): void {
  const { context, rest, problems } = deps;
  if (rest.closed) return;

  if (!reply.ok) {
    problems.problem(kind, isNotOffered(reply) ? null : diagnoseRoute(name, reply));
    return;
  }

  const input = decode(reply.text, context.now());

  if (input.kind === kind) context.emit(input);
  problems.problem(kind, input.kind === kind ? null : diagnoseRoute(name, unreadable(`a ${kind}`)));
}

export async function pollDirectory({ context, rest, problems }: RestDeps): Promise<void> {
  const records = await readDirectory(rest);
  if (rest.closed) return;

  if (Array.isArray(records)) {
    context.emit({ kind: 'directory', state: 'complete', records });
    problems.problem('directory', null);
    return;
  }

  // Part of a directory proves nothing about who is missing from it.
  const absent = isNotOffered(records);
  context.emit({ kind: 'directory', state: absent ? 'absent' : 'unread', records: [] });
  problems.problem('directory', absent ? null : diagnoseRoute('The agent directory', records));
}

/** The server gives no total and may cap the page size, so the end is a page with nothing new. */
async function readDirectory(rest: Rest): Promise<DirectoryInput['records'] | HttpFailure> {
  const ids = new Set<string>();
  const records: DirectoryInput['records'] = [];

  for (let page = 0; page < MAX_PAGES; page += 1) {
    const reply = await rest.get(`v1/Agent?page=${page}&size=${PAGE_SIZE}`);
    if (!reply.ok) return page === 0 ? reply : { ...reply, status: 0 };

    const items = itemsOf(reply.body);
    if (items === undefined) return unreadable('a list of records');

    const before = ids.size;

    for (const record of items.map(fields)) {
      const id = identifier(record.id);
      if (id === undefined || ids.has(id)) continue;

      ids.add(id);
      if (record.trashed !== true) records.push({ id, name: maskText(text(record.name) ?? '') });
    }

    if (ids.size === before) return records;
  }

  return unreadable(`complete after ${MAX_PAGES} pages`);
}

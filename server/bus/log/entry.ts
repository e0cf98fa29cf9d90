import { type RawBuilder, sql } from 'kysely';
import * as v from 'valibot';
import type { Gap } from '../../../src/model/link.ts';
import { type BusEvent, inputSchema } from '../../../src/sources/graymatter/input.ts';
import type { Reading } from '../../../src/sources/graymatter/link/frames.ts';
import type { LogEntry } from '../../../src/sources/graymatter/link/logProtocol.ts';
import type { Tables } from '../../db/tables.ts';
import { indexable } from '../../db/text.ts';

/** A frame, or a gap, on its way into the log. Its `body` is unmasked, and is never stored as it is. */
export interface Incoming extends Reading {
  topic: string;
  /** When it arrived. For a broker's backlog, its own timestamp. */
  at: number;
  gap?: Gap;
  /** The name of the agent token that sent it. */
  token?: string;
  /** The only token that may read it. People always may. */
  audience?: string;
  /** Whose queues it waits in, and until when. By default its target's, if it is a command. */
  queued?: { to: string[]; until: number };
  /** The body, encrypted, for agents that resume before `until`. */
  sealed?: { text: string; until: number } | undefined;
}

export type Row = Tables['events'];

/** What it takes to pass an entry on, and to tell who may read it. */
export type BriefRow = Pick<Row, 'seq' | 'at' | 'topic' | 'audience' | 'entry'>;

/** A row as it goes to those who follow the log. One that this process has just stored has its frame. */
export interface Stored extends Row {
  incoming?: Incoming;
}

/** What a row and its indexes take beyond its text. */
const ROW_OVERHEAD_BYTES = 200;

/** An older entry in one of these slots says nothing that the newer one does not. */
export const REPLACED_SLOT = /^(?:presence\.heartbeat |graph$|roster)/;

const SLOTTED_TYPES = new Set(['presence.heartbeat', 'presence.registered', 'presence.left']);

const storedInputSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ input: v.optional(inputSchema) }),
);

/** For a search by another column. A planner with no statistics would go through the whole log. */
export function isInLog(log: number): RawBuilder<boolean> {
  return sql<boolean>`log + 0 = ${log}`;
}

export function eventIn({ input }: Pick<Reading, 'input'>): BusEvent | undefined {
  return input?.kind === 'event' ? input : undefined;
}

export function idOf({ input }: Incoming): string | null {
  return input && 'id' in input ? indexable(input.id) : null;
}

export function rowOf(incoming: Incoming, log: number, seq: number): Row {
  const { topic, at, input, refused, gap, token = null, audience = null, sealed } = incoming;
  const { parent, thread } = eventIn(incoming) ?? {};
  const entry = JSON.stringify({
    input: withoutFingerprint(input),
    refused,
    gap,
  } satisfies LogEntry);

  return {
    log,
    seq,
    at: Math.round(at),
    topic,
    id: idOf(incoming),
    parent: parent === undefined ? null : indexable(parent),
    thread: thread === undefined ? null : indexable(thread),
    slot: slotOf(incoming),
    token,
    audience,
    bytes: ROW_OVERHEAD_BYTES + Buffer.byteLength(entry) + (sealed?.text.length ?? 0),
    sealed_until: sealed ? Math.round(sealed.until) : null,
    sealed: sealed?.text ?? null,
    entry,
  };
}

export function storedInput({
  entry,
}: Pick<Row, 'entry'>): v.InferOutput<typeof inputSchema> | undefined {
  return entry === null ? undefined : v.parse(storedInputSchema, entry).input;
}

export function storedEvent(row: Pick<Row, 'entry'>): BusEvent | undefined {
  const input = storedInput(row);
  return input?.kind === 'event' ? input : undefined;
}

/** A `NumberedEntry` as JSON, made without parsing what is stored. */
export function numberedJson({ seq, at, entry }: BriefRow): string {
  return `{"seq":${seq},"at":${at},"entry":${entry ?? '{}'}}`;
}

function slotOf({ input, token }: Incoming): string | null {
  // What a token sends is one instance's registration, and not a list of all.
  if (input?.kind === 'roster' && token) return indexable(`roster ${input.agents[0]?.party.key}`);
  if (input?.kind === 'graph' || input?.kind === 'roster') return input.kind;
  if (input?.kind !== 'event' || !SLOTTED_TYPES.has(input.type)) return null;

  return indexable(`${input.type} ${input.source.key}`);
}

/** It is made from the unmasked request, and only a page that listens alone has a use for it. */
function withoutFingerprint(input: Reading['input']): Reading['input'] {
  if (input?.kind !== 'event' || input.request?.ask === undefined) return input;

  return { ...input, request: { ...input.request, ask: { ...input.request.ask, digest: '' } } };
}

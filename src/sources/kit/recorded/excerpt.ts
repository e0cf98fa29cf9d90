import * as v from 'valibot';
import { decisionOf } from '../../../decisions/decision.ts';
import { identitiesOf } from '../../../model/decision.ts';
import type { Arrival, Span } from '../../../model/excerpt.ts';
import type { Source } from '../../../model/source.ts';
import { mattersSince, scratchBoard } from '../excerpt.ts';
import { type Input, inputSchema, isRecordInput } from './inputs.ts';

/** A source's own excerpt, with the server's records of the requests that matter to the span. */
export async function excerpt(source: Source, inputs: Arrival[], span: Span): Promise<Arrival[]> {
  const others = inputs.filter(({ input }) => !isRecordInput(input));
  const own = await source.excerpt(others, span);

  const records = inputs.flatMap(({ at, input }) => {
    const parsed = isRecordInput(input) ? v.safeParse(inputSchema, input) : undefined;
    return parsed?.success ? { at, input: parsed.output } : [];
  });

  return [...own, ...recordsFor(records, ownIdentities(source, own, span), span)];
}

/** Without its record, a row that the source works out for itself would show in that one's place. */
function ownIdentities(source: Source, inputs: Arrival[], { to, config }: Span): Set<string> {
  const board = scratchBoard();
  const opened = source.open(config, board);

  for (const { input, at } of inputs) opened.replay(input, at);
  opened.publish(to);

  return new Set(board.decisions.all().flatMap(identitiesOf));
}

function recordsFor(inputs: Arrival<Input>[], own: Set<string>, { from }: Span): Arrival<Input>[] {
  const earlier = inputs.filter(({ at }) => at < from);
  const newest = new Map(earlier.map((each) => [idOf(each.input), each]));
  const candidates = [...newest.values(), ...inputs.filter(({ at }) => at >= from)];

  // The server also sends settled requests when a page connects, which may be within the span.
  const current = candidates.filter(({ input }) => {
    if (input.kind !== 'server-record') return false;

    const row = decisionOf(input.record, Math.max(input.at, from));
    return mattersSince(row, from) || identitiesOf(row).some((identity) => own.has(identity));
  });

  const ids = new Set(current.map(({ input }) => idOf(input)));
  return candidates.filter(({ input }) => ids.has(idOf(input)));
}

function idOf(input: Input): string | undefined {
  if (input.kind === 'server-record') return input.record.id;
  return input.kind === 'server-record-gone' ? input.id : undefined;
}

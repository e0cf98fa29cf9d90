import * as v from 'valibot';
import { type HandoverRequest, handoverSchema } from '../../../model/watch.ts';
import { type BusEvent, inputSchema } from '../input.ts';
import { type BusContext, isBroker, settingsOf } from './context.ts';
import type { RestDeps } from './registry.ts';

const MAY_BE_MISSING = 'Earlier requests may be missing';

/** A heart-beat is overdue by then, so the server may have shared this console's outage. */
const DOUBTFUL_SILENCE_MS = 15_000;

interface Heard {
  event: BusEvent;
  at: number;
}

export interface Watch {
  /** The server has listened without a break since then, as far as it knows. */
  since: number;
  /** It has heard from the bus lately, so its socket is sound. */
  isProven: boolean;
}

/**
 * Topics replay nothing, so this asks our own server for the decisions that it saw meanwhile.
 * Returns null if the server is not listening.
 */
export async function takeHandover({ context, rest, problems }: RestDeps): Promise<Watch | null> {
  const { watch } = settingsOf(context);

  if (watch === undefined) {
    problems.blindSpot('watch', `${MAY_BE_MISSING}: nothing keeps watch while no page is open.`);
    return null;
  }

  const reply = await rest.postTo(new URL(watch, context.baseUrl), credentialsOf(context));
  if (rest.closed) return null;

  const handover = v.safeParse(handoverSchema, reply.ok ? reply.body : undefined);

  if (!handover.success) {
    const reason = reply.ok ? 'Its reply was unreadable' : reply.reason;
    problems.blindSpot('watch', `${MAY_BE_MISSING}: the server handed nothing over. ${reason}.`);
    return null;
  }

  const { entries, watchingSince, silentMs, problem } = handover.output;
  const news: Heard[] = [];

  for (const { input, at } of entries) {
    const parsed = v.safeParse(inputSchema, input);

    if (!parsed.success) {
      context.refuse('bad-handover');
    } else if (parsed.output.kind === 'event' && context.emit(parsed.output, at)) {
      news.push({ event: parsed.output, at });
    }
  }

  const flaw = problem ?? (watchingSince === null ? 'The server is not keeping watch.' : null);
  problems.blindSpot('watch', flaw && `${MAY_BE_MISSING}. ${flaw}`);

  markBreakInWatch(context, news, watchingSince ?? context.now());

  return watchingSince === null
    ? null
    : { since: watchingSince, isProven: silentMs < DOUBTFUL_SILENCE_MS };
}

/** A request from before the server's last break looks open even if it was answered during it. */
function markBreakInWatch(context: BusContext, news: Heard[], resumedAt: number): void {
  const { decisions, timelines } = context.reducer;
  const earlier = news.filter(({ at }) => at < resumedAt);

  const oldestOpen = earlier.find(
    ({ event }) => decisions.decisionOf(timelines.timelineIdOf(event), context.now())?.row.open,
  );
  if (oldestOpen === undefined) return;

  context.gap({
    from: oldestOpen.at,
    to: resumedAt,
    reason:
      'The server’s watch was broken within this time. An open request may have been answered.',
  });
}

function credentialsOf(context: BusContext): HandoverRequest {
  const { credential } = context;
  if (credential === null) return {};

  return isBroker(context)
    ? { login: credential.identity.username, passcode: credential.secret }
    : { token: credential.secret };
}

import type { RequestRecord } from '../../../decisions/record.ts';
import type { Activity } from '../../../model/activity.ts';
import { keyOf, type Party } from '../../../model/item.ts';

interface Step {
  verb: string;
  at: number;
  /** A person's name, unless it is the asker's doing. */
  by?: string | null;
  summary: string;
  note?: string | null;
}

const FAILURES = ['denied', 'revoked', 'violation', 'failed'];

/**
 * The life of a request made over HTTP, as lines of the feed. Any other request is there through its
 * own events, and so is a hook's, whose place is its session.
 */
export function activityOf(record: RequestRecord): Activity[] {
  const { id, origin, kind, thread, card, related, erased } = record;
  if (origin !== 'http' || related.place !== null || erased !== null) return [];

  return stepsOf(record).map(({ verb, at, by, summary, note }) => {
    const eventId = `request/${id}/${verb}`;
    const actor: Party = by ? { name: by } : card.asker;
    const type = `${kind}.${verb}`;

    return {
      key: keyOf('graymatter', eventId),
      id: eventId,
      source: 'graymatter',
      at,
      actor,
      type,
      summary: `${summary}: ${card.title}`,
      project: null,
      thread,
      failed: FAILURES.includes(verb),
      shape: 'HTTP request',
      flags: [],
      evidence: [],
      original: JSON.stringify({ request: id, type, title: card.title, by: actor.name, note }),
    };
  });
}

function stepsOf({
  arrivedAt,
  closedAt,
  state,
  ruling,
  revocation,
  outcome,
}: RequestRecord): Step[] {
  const steps: Step[] = [{ verb: 'requested', at: arrivedAt, summary: 'Asked' }];

  if (closedAt !== null) {
    const verb = state === 'revoked' ? 'approved' : state;
    const by = ruling?.approvers.join(', ') || ruling?.by;

    steps.push({ verb, at: ruling?.at ?? closedAt, by, summary: said(verb), note: ruling?.reason });
  }

  if (revocation) {
    const { at, by, reason } = revocation;
    steps.push({ verb: 'revoked', at, by, summary: 'Revoked', note: reason });
  }

  if (outcome) {
    const { status, at, note } = outcome;
    steps.push({ verb: status, at, summary: said(status), note });
  }

  return steps;
}

function said(verb: string): string {
  if (verb === 'violation') return 'Refused by a guardrail';
  if (verb === 'terminal') return 'Handed to the terminal';

  return verb.charAt(0).toUpperCase() + verb.slice(1);
}

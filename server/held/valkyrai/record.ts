import * as v from 'valibot';
import { masksIn } from '../../../src/decisions/decision.ts';
import { withRemark } from '../../../src/decisions/lifecycle.ts';
import { isOpen, type RequestRecord } from '../../../src/decisions/record.ts';
import type { RequestCard } from '../../../src/model/decision.ts';
import { keyedDigestOf } from '../../../src/protocol/digest.ts';
import { fields, stringifyJson, unpacked } from '../../../src/protocol/json.ts';
import {
  type ApprovalContext,
  approvalCard,
} from '../../../src/sources/graymatter/decisions/approvalCard.ts';
import { approvalDecision } from '../../../src/sources/graymatter/decisions/approvalDecision.ts';
import type { Approval } from '../../../src/sources/graymatter/input.ts';
import type { StoreDeps } from '../../decisions/scope.ts';
import type { RequestStore } from '../../decisions/store.ts';
import { recordOf, unanswered, withCard, withOutcome } from '../follow.ts';
import type { ApprovalClient, Reading } from './client.ts';

const envelopeSchema = v.object({
  /** A keyed hash of ValkyrAI's digest, which covers the secrets too. */
  action: v.optional(v.string()),
  /** ValkyrAI's id of the person whose vote is on its way. */
  voterId: v.optional(v.string()),
  /** The agent of each instance that it names, which a later reader may not be able to look up. */
  agents: v.optional(v.array(v.tuple([v.string(), v.string()]))),
});

type Envelope = v.InferOutput<typeof envelopeSchema>;

export function envelopeIn({ envelope }: RequestRecord): Envelope {
  return v.parse(envelopeSchema, JSON.parse(envelope ?? '{}'));
}

export function withEnvelope(record: RequestRecord, change: Envelope): RequestRecord {
  return { ...record, envelope: JSON.stringify({ ...envelopeIn(record), ...change }) };
}

export function actionOf({ actionDigest }: Approval, { secret }: StoreDeps): string {
  return keyedDigestOf(actionDigest ?? null, secret.hashKey);
}

/**
 * Stores what ValkyrAI says of an approval. An action that has changed is a new request. A record
 * that has changed since `versionBefore` may rest on a later reading than this, and is left as it is.
 */
export async function recordApproval(
  store: RequestStore,
  client: ApprovalClient,
  reading: Reading,
  versionBefore = Number.POSITIVE_INFINITY,
): Promise<RequestRecord> {
  const { approval } = reading;
  const { guardrails } = store.deps;
  const live = await client.agents();
  const now = store.deps.now();
  const action = actionOf(approval, store.deps);
  const key = `approval ${JSON.stringify(approval.id)}`;

  return store.change(async (requests) => {
    const newest = (await requests.lookUp([key])).get(key);
    const held = newest && (await requests.get(newest.id));
    if (held && held.version > versionBefore) return held;

    const agents = new Map(held && envelopeIn(held).agents);
    const context = { guardrails, roster: rosterOf(live, agents), attempt: undefined, now };
    const { row } = approvalDecision({ approval, firstSeenAt: now }, context);

    // A closed approval may no longer say what it asked.
    const saysNothing = !row.open && (approval.actionDigest === undefined || held?.erased);
    const isSame =
      held &&
      (saysNothing ||
        (envelopeIn(held).action === action && (!row.open || held.revision === row.revision)));

    if (held && !isSame && isOpen(held)) {
      await requests.save(
        withRemark(unanswered(held, 'withdrawn', now), 'The workflow changed what it asks.'),
      );
    }

    const record = isSame
      ? held
      : withEnvelope(recordOf(row, await requests.freeId(approval.id), 'valkyrai'), { action });
    if (!isSame) await requests.link(key, record.id);

    const shown =
      row.open && isOpen(record)
        ? withEnvelope(withCard(record, row), { agents: [...agents] })
        : record;
    const mayBeOurs = (): boolean => isVotersOwn(record, approval);
    const needsOriginal = row.open && !record.hasOriginal && masksIn(row) > 0;

    return requests.save(
      withOutcome(shown, row, { now, guardrails, mayBeOurs }),
      needsOriginal ? originalOf(reading, context) : undefined,
    );
  });
}

/** Adds to `known` each instance that is looked up and found. */
function rosterOf(
  live: Map<string, string | undefined>,
  known: Map<string, string>,
): ApprovalContext['roster'] {
  return {
    identified(instance) {
      const agentId = live.get(instance.key) ?? known.get(instance.key);
      if (agentId !== undefined) known.set(instance.key, agentId);

      return { ...instance, agentId };
    },
  };
}

/** Where ValkyrAI does not say who answered, only its reply to our call can tell. */
function isVotersOwn(record: RequestRecord, { resolvedBy }: Approval): boolean {
  const { voterId } = envelopeIn(record);
  return resolvedBy && voterId ? resolvedBy === voterId : record.delivery?.state === 'sent';
}

function originalOf({ approval, body }: Reading, context: ApprovalContext): RequestCard {
  const payload = stringifyJson(unpacked(fields(body).exactPayload));
  return approvalCard({ ...approval, ask: { digest: '', body: payload } }, context);
}

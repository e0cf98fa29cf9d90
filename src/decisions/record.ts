import * as v from 'valibot';
import { CHOICES, DECISION_KINDS, DECISION_STATES, DELIVERY_STATES } from '../model/decision.ts';
import { assertionSchema } from '../protocol/assertion.ts';
import type { requestViewSchema } from '../protocol/httpRequest.ts';
import { type Actor, actorSchema, isSameActor } from './actor.ts';
import { cardSchema, checkSchema, proofEvidenceSchema } from './card.ts';
import { environmentsOf, proposalSchema } from './guardrails.ts';
import { standingSchema } from './standing.ts';

/*
 * All that is known of one request. The server's database, the browser's journal and recordings
 * store it, so a new field needs a default. It never holds a secret, or a hash that could test a
 * guess at one.
 */

const textOrNull = v.nullable(v.string());
const texts = v.array(v.string());

/** Who did something to a request, and when. */
const entry = { by: v.string(), at: v.number() };

const voteSchema = v.object({
  ...entry,
  /** On a bus, the event id of the answer. It stays the same when the answer is sent again. */
  id: v.string(),
  choice: v.picklist(CHOICES),
  /** A denial's reason, an approval's comment or a reply's text. */
  reason: v.string(),
  /** A form's answers, in the order of its questions. */
  picks: v.array(texts),
  proof: v.nullable(proofEvidenceSchema),
  /** The standing approval that it granted. */
  standing: v.optional(standingSchema),
  /** Set on an approval that did not settle the request: who gave it, so that it counts once. */
  waiting: v.optional(
    v.object({
      account: textOrNull,
      accountId: textOrNull,
      identity: v.nullable(
        v.object({ username: v.string(), roles: texts, isConsole: v.optional(v.boolean()) }),
      ),
    }),
  ),
  /** A passkey's signature, and the request's digest as it was signed. */
  passkey: v.optional(v.object({ assertion: assertionSchema, digest: v.string() })),
});

const quorumSchema = v.object({
  barredAskers: texts,
  barsOwner: v.boolean(),
  candidates: v.nullable(texts),
  warning: textOrNull,
});

const policySchema = v.object({
  environments: v.optional(texts, []),
  isProduction: v.optional(v.boolean(), false),
  approvals: v.optional(v.number(), 1),
  /** Who could approve. Null where the role decides, or where anyone may. */
  approvers: v.nullable(texts),
  role: textOrNull,
  passkey: v.optional(v.boolean(), false),
  /** Whether the asker counts. Null: only if too few others could approve. */
  selfApproval: v.optional(v.nullable(v.boolean()), null),
  requireProof: v.boolean(),
});

const rulingSchema = v.object({
  /** Null where the backend does not say who. */
  by: textOrNull,
  at: v.nullable(v.number()),
  basis: v.picklist(['verified', 'backend', 'unverified']),
  reason: textOrNull,
  proof: v.nullable(proofEvidenceSchema),
  approvers: texts,
  /** An approval covers a run that starts by this time. */
  validUntil: v.nullable(v.number()),
  /** The policy that was in force. Null for a ruling that was made elsewhere. */
  policy: v.nullable(policySchema),
  /** The id of the vote or the bus event that made it. */
  answerId: v.optional(v.string()),
  receipt: textOrNull,
});

const outcomeSchema = v.object({
  ...entry,
  status: v.picklist(['started', 'completed', 'failed', 'canceled']),
  note: textOrNull,
  /** How the run's start was announced. The same announcement again is a second run. */
  starts: texts,
});

const alarmSchema = v.object({
  cause: v.picklist(['after-denial', 'unapproved', 'self-approval', 'claimed-approval']),
  text: v.string(),
  at: v.number(),
  acknowledged: v.nullable(v.object(entry)),
});

/** `protocol` may not import `model`, so it has its own list. The compiler holds the two equal. */
type ApiStates = Readonly<typeof requestViewSchema.entries.state.options>;

export const recordSchema = v.object({
  /** On a bus, the request's first event id. */
  id: v.string(),
  /** The daemon and ValkyrAI hold their own requests, and have the last word on them. */
  origin: v.picklist(['bus', 'http', 'daemon', 'valkyrai']),
  /** Groups requests, and is the card's `data-decision`. */
  thread: v.string(),
  kind: v.picklist(DECISION_KINDS),
  card: cardSchema,
  /** A digest of the masked card. A vote names it, to show what the voter read. */
  revision: v.string(),
  /** What the guardrails judge. Null where the card comes with its checks already made. */
  proposal: v.nullable(proposalSchema),
  /** The guardrails' findings: the present ones while it is open, and then the last. */
  assessment: v.nullable(v.object({ checks: v.array(checkSchema), productionTarget: textOrNull })),
  asker: actorSchema,
  executor: actorSchema,
  /** By the asker's clock, which is shown and decides nothing. */
  askedAt: v.number(),
  arrivedAt: v.number(),
  deadline: v.nullable(
    v.object({ at: v.number(), outcome: v.picklist(['expires', 'goes-to-terminal']) }),
  ),
  /** The newest copy's event id, which an answer names as its parent, and its content's digest. */
  copy: v.nullable(v.object({ id: v.string(), digest: v.string() })),
  /** The topic that it came on, which a person must be allowed to read. */
  topic: textOrNull,
  /** The name of the agent token that sent it. */
  token: textOrNull,
  /** The person who owns the asking agent, or who sent the command from the console. */
  owner: v.optional(textOrNull, null),
  /** The environments that it names, where it has no `proposal` to say so. */
  environments: v.optional(texts, []),
  /** Only a server, which knows the people, sets this. */
  quorum: v.optional(v.nullable(quorumSchema), null),
  /** A person's command that is sent only once it is approved, as JSON text. */
  heldCommand: v.optional(textOrNull, null),
  /**
   * What its backend needs in order to answer it, as JSON text: on a bus, the fields that an answer
   * repeats. The daemon's and ValkyrAI's are described in `server/held/`.
   */
  envelope: textOrNull,
  /** The answers that the asker can take. The guardrails may allow fewer. */
  choices: v.array(v.picklist(CHOICES)),
  /** The standing approvals that may be granted with it. */
  standingOffers: v.optional(v.array(standingSchema)),
  /** The server holds the unmasked request, encrypted, until it closes. */
  hasOriginal: v.boolean(),
  /** Why its backend can take no answer just now. */
  heldBecause: textOrNull,
  caveats: texts,
  /** Its fleet row, task, activity thread and view, where it has them. */
  related: v.object({
    agentKeys: texts,
    taskKey: textOrNull,
    thread: textOrNull,
    place: v.nullable(v.object({ label: v.string(), route: v.string() })),
  }),

  state: v.picklist(DECISION_STATES satisfies ApiStates),
  /** Null while it waits for a person. */
  closedAt: v.nullable(v.number()),
  votes: v.array(voteSchema),
  ruling: v.nullable(rulingSchema),
  revocation: v.nullable(
    v.object({ ...entry, id: v.string(), reason: v.string(), receipt: textOrNull }),
  ),
  delivery: v.nullable(
    v.object({
      answerId: v.string(),
      state: v.picklist(DELIVERY_STATES),
      choice: v.picklist(CHOICES),
      at: v.number(),
      detail: textOrNull,
    }),
  ),
  outcome: v.nullable(outcomeSchema),
  alarms: v.array(alarmSchema),
  /** Answers that do not count, and why it was withdrawn, as whole sentences. */
  remarks: texts,
  /** Reasons to hesitate before approving, as whole sentences. */
  doubts: texts,
  reveals: v.array(v.object(entry)),
  erased: v.nullable(v.object(entry)),
  /** Rises with each change that the server stores. */
  version: v.number(),
});

export type RequestRecord = v.InferOutput<typeof recordSchema>;
export type Vote = v.InferOutput<typeof voteSchema>;
export type Policy = v.InferOutput<typeof policySchema>;
export type StoredRuling = v.InferOutput<typeof rulingSchema>;
export type StoredAlarm = v.InferOutput<typeof alarmSchema>;
export type RunStatus = v.InferOutput<typeof outcomeSchema>['status'];

export function isOpen(record: RequestRecord): boolean {
  return record.closedAt === null;
}

export function isHeldByBackend({ origin }: RequestRecord): boolean {
  return origin === 'daemon' || origin === 'valkyrai';
}

export function productionTargetIn({ assessment, card }: RequestRecord): string | null {
  return (assessment ?? card).productionTarget;
}

export function environmentsIn({ proposal, environments }: RequestRecord): string[] {
  return proposal ? environmentsOf(proposal.terms) : environments;
}

/** The digest that a receipt states, and a passkey signs. */
export function digestIn({ copy, revision }: RequestRecord): string {
  return copy?.digest ?? revision;
}

export function isDeniedBy({ state, ruling }: RequestRecord, answerId: string): boolean {
  return state === 'denied' && ruling?.answerId === answerId;
}

/** The asker and the executor may call a request off, and may never approve it. */
export function isParty({ asker, executor }: RequestRecord, actor: Actor): boolean {
  return isSameActor(actor, asker) || isSameActor(actor, executor);
}

export function standingAlarm({ alarms }: RequestRecord): StoredAlarm | undefined {
  return alarms.find((alarm) => alarm.acknowledged === null);
}

/** Approved, in date and not started. */
export function hasUnusedApproval(record: RequestRecord, now: number): boolean {
  const { state, ruling, outcome } = record;
  return state === 'approved' && outcome === null && now <= (ruling?.validUntil ?? 0);
}

export function takesRetries(record: RequestRecord, now: number): boolean {
  return isOpen(record) || hasUnusedApproval(record, now);
}

import type { DirectoryState } from './agent.ts';
import type { Fact, Item, Party, Place } from './item.ts';
import type { Signer } from './people.ts';

/** A `notice` says that someone is waiting, but the answer cannot be given here. */
export const DECISION_KINDS = [
  'deploy',
  'command',
  'approval',
  'permission',
  'form',
  'question',
  'notice',
] as const;

export const DECISION_STATES = [
  'pending',
  'approved',
  'denied',
  'revoked',
  'violation',
  'proceeded',
  'expired',
  'answered',
  'withdrawn',
  'terminal',
] as const;

export const CHOICES = ['approve', 'deny', 'reply', 'hand-back'] as const;

export const DELIVERY_STATES = [
  'sending',
  'sent',
  'accepted',
  'completed',
  'unconfirmed',
  'refused',
  'superseded',
] as const;

export type DecisionKind = (typeof DECISION_KINDS)[number];
export type DecisionState = (typeof DECISION_STATES)[number];
export type Choice = (typeof CHOICES)[number];
export type DeliveryState = (typeof DELIVERY_STATES)[number];

/** What else an approval covers, for the rest of a coding agent's session. */
export type Standing = { scope: 'call' } | { scope: 'folder'; folder: string };

/** Who did something to a request, and when. */
export interface Act {
  by: string;
  at: number;
}

/** An answer that nothing confirms within this time reads "unconfirmed". */
export const CONFIRM_WITHIN_MS = 10_000;

/** What became of the answer that was given from this console. */
export interface Delivery {
  state: DeliveryState;
  choice: Choice;
  at: number;
  /** The backend's reason, or who answered first. */
  detail: string | null;
}

/** What is being asked for, whole. `clipped` means that only a part could be had. */
export type Exhibit =
  | { kind: 'command' | 'text' | 'json' | 'patch'; label: string; text: string; clipped: boolean }
  | { kind: 'diff'; path: string; before: string; after: string };

export interface Check {
  label: string;
  result: 'pass' | 'fail' | 'unknown';
  /** Whether a failure forbids approval, or only warns. */
  binding: boolean;
}

export interface FormQuestion {
  question: string;
  header: string | null;
  multiple: boolean;
  options: { label: string; description: string | null }[];
}

/** The proof bundle that a request names. */
export interface ProofClaim {
  graphId: string;
  graphSha256: string;
  archiveBase64: string | null;
}

/** What this browser found when it checked a bundle for a request. */
export interface ProofEvidence {
  verdict: 'verified' | 'rejected' | 'incomplete';
  /** The bundle holds the graph that the request names. */
  matchesClaim: boolean;
  graphId: string | null;
  graphSha256: string | null;
  /** Verified as of the present, under keys that are neither test keys nor sample keys. */
  fitForProduction: boolean;
}

export interface Ruling {
  /** Null where the backend does not say who. */
  by: string | null;
  /** A signed vote, a backend's own record, or only the sender's word. */
  basis: 'verified' | 'backend' | 'unverified';
  at: number | null;
  /** The reason for a denial, or the text of a reply. */
  reason: string | null;
  proof: ProofEvidence | null;
  approvers?: string[];
  /** An approval covers a run that starts by this time. */
  validUntil?: number | null;
  receipt?: string | null;
}

/** What the console's people, as they are now, mean for an open request. */
export interface Quorum {
  /** The person who asked, or owns the asking agent, if their approval does not count. */
  barredAskers: string[];
  /** The full access key does not count, since there is a named admin. */
  barsOwner: boolean;
  /** Whose approval counts. Null where only the bus knows, or where they are many. */
  candidates: string[] | null;
  /** Why nobody can yet meet the policy. */
  warning: string | null;
}

export interface Alarm {
  text: string;
  at: number;
  acknowledged: Act | null;
}

/** The request as a person reads it. History keeps this, as it stood when it was answered. */
export interface RequestCard {
  title: string;
  asker: Party;
  /** Null where the protocol has no directory. */
  askerDirectory: DirectoryState | null;
  /** Who delegated to the asker, outermost first. */
  parents: string[];
  facts: Fact[];
  exhibits: Exhibit[];
  criteria: string[];
  checks: Check[];
  /** Set for production: the name that the approver must type. */
  productionTarget: string | null;
  proofClaim: ProofClaim | null;
  form: FormQuestion[];
  /** Ready-made replies to a question. */
  suggestions: string[];
}

/** Its `id` is its thread's, which several requests may share. */
export interface Decision extends Item, RequestCard {
  requestId: string;
  origin: 'bus' | 'http' | 'daemon' | 'valkyrai' | 'nostr';
  /** It is the server's record, and not something that this page worked out. */
  isRecorded: boolean;
  /** Rises with each change to the server's record. It is 0 where there is none. */
  version: number;
  kind: DecisionKind;
  state: DecisionState;
  /** Changes whenever what is asked changes, even within a masked value. */
  revision: string;
  askedAt: number;
  arrivedAt: number;
  /** Null while it is open, and where the backend does not say. */
  closedAt: number | null;
  deadline: { at: number; outcome: 'expires' | 'goes-to-terminal' } | null;
  /** Whether someone is still waiting on a person. True of some notices that have no choices. */
  open: boolean;
  choices: Choice[];
  /** Why no answer can be sent just now, although the decision is open. */
  heldBecause: string | null;
  /** The answer carries a person's name, so one who is not signed in must type it. */
  needsName: boolean;
  /** The limits of what an answer here means, as whole sentences. */
  caveats: string[];
  /** Answers that do not count, and why it was withdrawn. */
  remarks: string[];
  /** Reasons to hesitate, which stand beside Approve. */
  doubts: string[];
  /** The fleet rows that wait on this. */
  waitingAgentKeys: string[];
  taskKey: string | null;
  /** The `thread` of the activity rows that led to it. */
  thread: string | null;
  place: Place | null;
  delivery: Delivery | null;
  /** The environments that it names, which choose its policy. */
  environments: string[];
  quorum: Quorum | null;
  /** What a passkey signs, with the request's id. */
  digest: string;
  /** `waiting` marks an approval that did not settle it, since the policy takes more. */
  votes: (Act & { choice: Choice; reason: string; waiting?: Signer | undefined })[];
  ruling: Ruling | null;
  revocation: (Act & { reason: string }) | null;
  /** What ran, whatever the ruling was. */
  outcome:
    | (Act & { status: 'started' | 'completed' | 'failed' | 'canceled'; note: string | null })
    | null;
  reveals: Act[];
  erased: Act | null;
  standingOffers?: Standing[];
  canReveal: boolean;
  canRevoke: boolean;
  canResend: boolean;
  alarm: Alarm | null;
  /** Where the page must sign an answer: what to sign, less the answer's text. */
  toSign?: { kind: number; tags: string[][]; content: string };
}

export interface Answer {
  decisionKey: string;
  /** The revision that was drawn. An answer to any other is refused. */
  revision: string;
  choice: Choice;
  /** A denial's reason, an approval's comment or a reply's text. */
  text: string;
  /** A form's answers, in the order of its questions. */
  picks: string[][];
  /** The name typed by someone who is not signed in. */
  name: string;
  /** The production target as the approver typed it. */
  typedTarget: string;
  /** The approver took the second step that a clipped command needs. */
  acceptsClipped: boolean;
  /** One of the decision's `standingOffers`, to grant with an approval. */
  standing?: Standing;
  proof: ProofEvidence | null;
  /** A dropped bundle, in base64, where the policy needs the server to check it. */
  proofArchive?: string;
  /** A passkey's signature, where the policy takes one. */
  assertion?: object;
  /** What the page signed, for a source whose keys never reach the engine. */
  signed?: unknown;
}

export function hasAlarm(decision: Decision): boolean {
  return decision.alarm !== null && !decision.alarm.acknowledged;
}

/** Whether someone may still have to act on it. */
export function isInPlay(decision: Decision): boolean {
  return decision.open || hasAlarm(decision) || decision.canRevoke;
}

/** Two rows that share any of these names stand for the same request. */
export function identitiesOf({ origin, source, requestId, id, askedAt }: Decision): string[] {
  // The daemon's thread is one ask, whose time differs a little between its list and its events.
  const inThread = origin === 'daemon' ? id : `${askedAt} ${id}`;

  return [`${source} request ${requestId}`, `${source} thread ${inThread}`];
}

/** The route of a request's own card. */
export function decisionRoute(decision: Pick<Decision, 'requestId'>): string {
  return `/decisions/${encodeURIComponent(decision.requestId)}`;
}

import * as v from 'valibot';
import { actorSchema } from '../../decisions/actor.ts';
import { proofEvidenceSchema } from '../../decisions/card.ts';
import { termsSchema } from '../../decisions/guardrails.ts';
import { guardrailsSchema } from '../../model/config.ts';
import { fields } from '../../protocol/json.ts';
import { receiptClaimsSchema } from '../../protocol/receiptClaims.ts';
import { progressSchema } from '../../sessions/progress.ts';

/*
 * What this source journals. It is a stored format: add optional fields and new kinds, and change
 * nothing else. Inputs hold what was said and never what the guardrails make of it. The guardrails
 * are an input of their own, so that a change to them leaves history as it was.
 */

const text = v.optional(v.string());
const texts = v.optional(v.array(v.string()));
const mark = v.optional(v.boolean());

/** What an agent says of itself, or a registry says of it. */
const traitsSchema = v.object({
  recordId: text,
  status: text,
  runtime: text,
  machine: text,
  version: text,
  capabilities: texts,
  receiptOnly: mark,
});

const taskDetailsSchema = v.object({
  title: text,
  parentThread: text,
  workflowId: text,
  issue: text,
  priority: text,
});

/** Only a request that waits on a person has these. */
const askSchema = v.object({
  /** Equal for equal content before masking. See `fingerprintOf`. */
  digest: v.string(),
  /** The masked payload, target, workspace and capability, as JSON text. */
  body: v.string(),
});

const requestSchema = v.object({
  ...termsSchema.entries,
  ttlMs: v.number(),
  requiresAck: mark,
  ask: v.optional(askSchema),
  /** It waits on a person only if the environment that it names counts as production. */
  ifProduction: mark,
});

/** What an approval or a denial claims. */
const answerSchema = v.object({
  reason: text,
  roles: texts,
  productionAllowed: mark,
  proof: v.optional(proofEvidenceSchema),
  /** Its `security.signature`, which nothing has checked yet. */
  receipt: text,
  /** What that receipt states, once this page has found it signed by a trusted console. */
  verified: v.optional(receiptClaimsSchema),
});

const eventSchema = v.object({
  kind: v.literal('event'),
  id: v.string(),
  shape: v.string(),
  /** Without its `swarm.` prefix. */
  type: v.string(),
  at: v.number(),
  /** The event's own correlation id, before it joins its parent's timeline. */
  thread: v.string(),
  parent: text,
  action: text,
  source: actorSchema,
  target: v.optional(actorSchema),
  project: text,
  /** What the event is about, in a few words, and what the sender had to say about it. */
  subject: text,
  note: text,
  proof: texts,
  /**
   * `secret`, `clock-skew`, `failed`, `awaits-approval`, `server-approved`, `starts-production`, and
   * `ruling` for a denial that the server's log has found to be one.
   */
  flags: texts,
  traits: v.optional(traitsSchema),
  task: v.optional(taskDetailsSchema),
  request: v.optional(requestSchema),
  answer: v.optional(answerSchema),
  /** What the start of a deploy says of where it runs. */
  deploy: v.optional(termsSchema),
  /** Its number in the server's log. The server rules on such an event, and the page does not. */
  seq: v.optional(v.number()),
  /** Set by the server on an event from a coding agent's hook: whose token sent it. */
  hooked: v.optional(v.object({ token: v.string(), owner: v.nullable(v.string()) })),
  /** The whole frame, less its secrets. */
  original: v.string(),
});

const sightingSchema = v.object({
  party: actorSchema,
  at: v.nullable(v.number()),
  traits: traitsSchema,
  /** In a recording: what the agent's events before its span had shown. */
  heard: v.optional(
    v.object({
      gone: v.boolean(),
      project: text,
      /** When it last did something other than show its presence. */
      actedAt: v.optional(v.number()),
      clockFault: v.optional(v.picklist(['ahead', 'behind'])),
      usedCurrentEnvelope: v.boolean(),
      usedLegacyEnvelope: v.boolean(),
    }),
  ),
});

const rosterSchema = v.object({ kind: v.literal('roster'), agents: v.array(sightingSchema) });

const label = v.nullable(v.string());

const graphSchema = v.object({
  kind: v.literal('graph'),
  nodes: v.array(v.object({ id: v.string(), label: v.string(), kind: label, status: label })),
  edges: v.array(v.object({ from: v.string(), to: v.string(), label, status: label })),
});

const directorySchema = v.object({
  kind: v.literal('directory'),
  /** `absent`: this backend has no directory. `unread`: it was refused, or only part came. */
  state: v.picklist(['complete', 'unread', 'absent']),
  records: v.array(v.object({ id: v.string(), name: v.string() })),
});

/** An approval that the server holds, as its REST route last gave it. */
const approvalSchema = v.object({
  kind: v.literal('approval'),
  id: v.string(),
  /** The server's word in lower case, or `gone` once it no longer has the approval. */
  status: v.string(),
  actionType: text,
  actionDigest: text,
  executionId: text,
  requestedBy: text,
  assignedTo: text,
  resolvedBy: text,
  comment: text,
  requestedAt: v.optional(v.number()),
  resolvedAt: v.optional(v.number()),
  expiresAt: v.optional(v.number()),
  ask: v.optional(askSchema),
});

/** One step in the life of an answer that was given from this console. */
const attemptSchema = v.object({
  kind: v.literal('attempt'),
  decision: v.string(),
  revision: v.string(),
  /** On the bus, the answer's event id. It stays the same when the answer is sent again. */
  answerId: v.string(),
  /** Counts the steps of one decision's answers, because a held clock cannot order them. */
  serial: v.number(),
  stage: v.picklist(['sending', 'unconfirmed', 'accepted', 'refused']),
  choice: v.picklist(['approve', 'deny']),
  at: v.number(),
  by: v.string(),
  principalId: text,
  reason: v.string(),
  detail: text,
  proof: v.optional(proofEvidenceSchema),
  askerDirectory: v.optional(v.picklist(['linked', 'name-match', 'needs-agent', 'unknown'])),
  /** What was published, for an answer on the bus. */
  event: v.optional(eventSchema),
});

const acknowledgementSchema = v.object({
  kind: v.literal('alarm-acknowledged'),
  decision: v.string(),
  /** These three are absent in version 1. `seenAt` is the time of the newest alarm shown. */
  request: text,
  seenAt: v.optional(v.number()),
  by: text,
});

/** The guardrails that are in force from here on. */
const guardrailsInputSchema = v.object({
  kind: v.literal('guardrails'),
  guardrails: v.object(guardrailsSchema.entries),
});

/** A command that was sent from this console. A retry has a new id on the same timeline. */
const commandSchema = v.object({
  kind: v.literal('command'),
  id: v.string(),
  thread: v.string(),
  draft: v.object({
    agentId: v.string(),
    action: v.string(),
    instruction: v.string(),
    environment: v.string(),
    host: v.string(),
    timeoutMs: v.number(),
    name: v.string(),
    typedTarget: v.string(),
  }),
});

/** A frame that asks for something and could not be read. */
const unreadableSchema = v.object({
  kind: v.literal('unreadable'),
  id: v.string(),
  thread: v.string(),
  sender: v.string(),
  cause: v.string(),
  seq: v.optional(v.number()),
});

/** How far this browser has read in the server's log. */
const positionSchema = v.object({ kind: v.literal('position'), log: v.string(), seq: v.number() });

/** In a recording: a hooked session as it stood at the span's start. */
const sessionSchema = v.object({
  kind: v.literal('session'),
  id: v.string(),
  title: v.string(),
  owner: v.string(),
  startedAt: v.number(),
  details: v.object({ agent: label, model: label, branch: label, machine: label, project: label }),
  progress: progressSchema,
});

const otherSchema = v.variant('kind', [
  sessionSchema,
  rosterSchema,
  graphSchema,
  directorySchema,
  approvalSchema,
  attemptSchema,
  acknowledgementSchema,
  guardrailsInputSchema,
  commandSchema,
  unreadableSchema,
  positionSchema,
]);

/** Nearly all inputs are events, and a reload reads them all, so they skip the variant’s search. */
export const inputSchema = v.lazy((input) =>
  fields(input).kind === 'event' ? eventSchema : otherSchema,
);

export type Input = v.InferOutput<typeof inputSchema>;
export type BusEvent = v.InferOutput<typeof eventSchema>;
export type BusParty = v.InferOutput<typeof actorSchema>;
export type Traits = v.InferOutput<typeof traitsSchema>;
export type BusRequest = v.InferOutput<typeof requestSchema>;
export type Sighting = v.InferOutput<typeof sightingSchema>;
export type RosterInput = v.InferOutput<typeof rosterSchema>;
export type GraphInput = v.InferOutput<typeof graphSchema>;
export type DirectoryInput = v.InferOutput<typeof directorySchema>;
export type Approval = v.InferOutput<typeof approvalSchema>;
export type AnswerRecord = v.InferOutput<typeof attemptSchema>;
export type Acknowledgement = v.InferOutput<typeof acknowledgementSchema>;
export type UnreadableRequest = v.InferOutput<typeof unreadableSchema>;
export type CommandInput = v.InferOutput<typeof commandSchema>;
export type LogPosition = v.InferOutput<typeof positionSchema>;
export type CarriedSession = v.InferOutput<typeof sessionSchema>;

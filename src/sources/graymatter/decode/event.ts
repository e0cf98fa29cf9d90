import * as v from 'valibot';
import { proofEvidenceSchema } from '../../../decisions/card.ts';
import { fingerprintOf, newId } from '../../../protocol/digest.ts';
import { type Fields, fields, text, texts } from '../../../protocol/json.ts';
import { maskText } from '../../../protocol/mask/index.ts';
import { isFarAhead } from '../../../protocol/time.ts';
import type { BusEvent, Traits } from '../input.ts';
import { type Envelope, identifier, shortText } from './envelope.ts';
import {
  bearsApproval,
  deployStartOf,
  isRequest,
  readRequest,
  startsProduction,
} from './request.ts';
import { declaresSecrets } from './scrub.ts';
import { readTraits } from './snapshots.ts';
import { noteOf, proofOf, subjectOf } from './summary.ts';

/** Begins the id that we give an event that came without one. */
export const UNNAMED = 'unnamed-';

const ANSWER_TYPE = /^(?:deploy|command)\.(?:approved|denied)$/;

/**
 * Keeps what the reducer needs. `envelope` has been scrubbed, and `raw` is the same message before
 * that; they are one object when there was nothing to remove.
 */
export function toEvent(
  envelope: Envelope,
  raw: Envelope,
  original: string,
  arrivedAt: number,
): BusEvent {
  const { type, message } = envelope;
  const data = fields(envelope.data);
  const safe = envelope === raw ? unchanged : safeId;
  const id = safe(raw.id) ?? UNNAMED + newId();

  const claimedAt = envelope.at ?? arrivedAt;
  const skewed = isFarAhead(claimedAt, arrivedAt);

  const flags = [...(envelope.flags ?? [])];
  if (skewed) flags.push('clock-skew');
  if (declaresSecrets(message)) flags.push('secret');
  if (startsProduction(envelope)) flags.push('starts-production');
  if (isRequest(type) && bearsApproval(envelope)) flags.push('server-approved');

  return {
    kind: 'event',
    id,
    shape: envelope.shape,
    type,
    at: skewed ? arrivedAt : claimedAt,
    thread: safe(raw.thread) ?? id,
    parent: safe(raw.parent),
    action: envelope.action,
    source: envelope.source,
    target: envelope.target,
    project: shortText(fields(message.workspace).repo ?? data.projectId),
    subject: subjectOf(type, data),
    note: noteOf(envelope.data),
    proof: proofOf(data),
    flags: flags.length > 0 ? flags : undefined,
    traits: traitsOf(envelope, data),
    task: taskDetailsOf(envelope, data),
    request: isRequest(type) ? readRequest(envelope, raw) : undefined,
    answer: ANSWER_TYPE.test(type) ? readAnswer(message, data) : undefined,
    deploy: deployStartOf(envelope),
    original,
  };
}

function unchanged(id: string | undefined): string | undefined {
  return id;
}

/** Ids that look like tokens are masked too, but must stay distinct from one another. */
function safeId(id: string | undefined): string | undefined {
  if (id === undefined) return undefined;

  const hidden = maskText(id);
  return hidden === id ? id : `${hidden}-${fingerprintOf(id, hidden).slice(0, 12)}`;
}

function traitsOf({ type, message }: Envelope, data: Fields): Traits | undefined {
  const source = fields(message.source ?? message.from);
  const details = fields(type.startsWith('presence.') && (data.announcement ?? data));

  return unlessEmpty(readTraits(details, source));
}

function taskDetailsOf({ type, message, metadata }: Envelope, data: Fields): BusEvent['task'] {
  if (type.startsWith('presence.')) return undefined;

  const { parentCorrelationId, githubIssue, workflowId } = fields(metadata);
  const priority = shortText(message.priority)?.toLowerCase();

  return unlessEmpty({
    title: shortText(data.title ?? data.description),
    parentThread: identifier(parentCorrelationId),
    workflowId: identifier(fields(message.workspace).workflowId ?? workflowId),
    issue: shortText(data.sourceIssue ?? githubIssue),
    priority: priority === 'normal' ? undefined : priority,
  });
}

function readAnswer(message: Fields, data: Fields): BusEvent['answer'] {
  const security = fields(message.security);
  const proof = v.safeParse(proofEvidenceSchema, data.proofCheck);

  return {
    reason: text(data.reason),
    roles: texts(security.rbac),
    productionAllowed: security.productionAllowed === true,
    proof: proof.success ? proof.output : undefined,
    receipt: text(security.signature),
  };
}

function unlessEmpty<Details extends object>(details: Details): Details | undefined {
  for (const name in details) {
    if (details[name] !== undefined) return details;
  }

  return undefined;
}

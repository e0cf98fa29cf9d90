import {
  environmentsOf,
  namesProduction,
  type ProposalTerms,
} from '../../../decisions/guardrails.ts';
import { approvedContent } from '../../../protocol/content.ts';
import { fingerprintOf } from '../../../protocol/digest.ts';
import { PROTECTED_ACTIONS } from '../../../protocol/guarded.ts';
import {
  type Fields,
  fields,
  isOn,
  quantity,
  stringifyJson,
  text,
  word,
} from '../../../protocol/json.ts';
import type { BusRequest } from '../input.ts';
import { CURRENT_SHAPE } from './current.ts';
import { type Envelope, shortText } from './envelope.ts';
import { isAbsent } from './refusal.ts';

export const DEFAULT_TTL_MS = 300_000;

/** About thirty years: a longer wait is as good as none, and might not fit in a date. */
const MAX_TTL_MS = 1e12;

const APPROVAL_REF = /^gm_approval_[0-9a-f]{64}$/;

const DEPLOY_START = /^deploy\.(?:(.*)-)?started$/;

export function isRequest(type: string): boolean {
  return type === 'deploy.requested' || type === 'command.requested';
}

/** `raw` is the same envelope before its secrets were removed. Only its digest is kept. */
export function readRequest(envelope: Envelope, raw: Envelope): BusRequest {
  const { message } = envelope;
  const terms = readTerms(message, fields(envelope.data));
  const isAsk = waitsOnPerson(envelope, terms);
  const ifProduction = !isAsk && environmentsOf(terms).length > 0 && !bearsApproval(envelope);
  const ttlMs = quantity(message.ttlMs ?? message.ttl);

  return {
    ...terms,
    ttlMs: ttlMs !== undefined && ttlMs >= 0 ? Math.min(ttlMs, MAX_TTL_MS) : DEFAULT_TTL_MS,
    // Before v0.1, every command was answered.
    requiresAck: envelope.shape !== CURRENT_SHAPE || message.requiresAck === true,
    ask: isAsk || ifProduction ? askOf(envelope, raw) : undefined,
    ifProduction: ifProduction || undefined,
  };
}

function askOf(envelope: Envelope, raw: Envelope): BusRequest['ask'] {
  const shown = approvedContentOf(envelope);
  return { digest: fingerprintOf(approvedContentOf(raw), shown), body: stringifyJson(shown) };
}

export function readTerms(message: Fields, data: Fields): ProposalTerms {
  const security = fields(message.security);

  return {
    deploymentTarget: stated(security.deploymentTarget),
    environment: stated(fields(message.workspace).environment),
    capability: shortText(fields(message.capability).name),
    host: stated(data.target ?? data.host),
    productionAllowed: isOn(security.productionAllowed) || undefined,
  };
}

/** A term of the wrong type must not read as unstated, or a list of hosts would escape its check. */
function stated(value: unknown): string | undefined {
  return isAbsent(value) ? undefined : shortText(text(value) ?? stringifyJson(value));
}

/** The reference is checked for its form alone, as the agent bridge checks it. */
export function bearsApproval({ shape, message, data }: Envelope): boolean {
  const reference = message.approvalRef ?? fields(data).approvalRef;
  return shape !== CURRENT_SHAPE && APPROVAL_REF.test(text(reference) ?? '');
}

/** Where a deploy that starts says that it runs. Its verb counts only where nothing else says. */
export function deployStartOf({ type, message, data }: Envelope): ProposalTerms | undefined {
  const [isStart, environment] = DEPLOY_START.exec(type) ?? [];
  if (isStart === undefined) return undefined;

  const terms = readTerms(message, fields(data));
  return environmentsOf(terms).length > 0 ? terms : { ...terms, environment };
}

export function startsProduction({ type, message, data }: Envelope): boolean {
  const [isStart, environment] = DEPLOY_START.exec(type) ?? [];
  if (isStart === undefined) return false;

  return [{ environment }, readTerms(message, fields(data))].some((terms) =>
    namesProduction(undefined, terms),
  );
}

function waitsOnPerson(envelope: Envelope, terms: ProposalTerms): boolean {
  const { shape, type, action, message, data } = envelope;
  const guarded = type === 'deploy.requested' || namesProduction(action, terms);

  if (shape === CURRENT_SHAPE) {
    return guarded || isOn(fields(message.capability).requiresHumanApproval);
  }

  const isProtected =
    isOn(message.requiresApproval ?? fields(data).requiresApproval) ||
    PROTECTED_ACTIONS.has(word(action) ?? '');

  return (guarded || isProtected) && !bearsApproval(envelope);
}

function approvedContentOf({ shape, message, action, data, metadata }: Envelope): Fields {
  return approvedContent(
    shape === CURRENT_SHAPE ? message : { ...message, payload: { action, data, metadata } },
  );
}

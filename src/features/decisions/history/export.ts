import type {
  Act,
  Decision,
  Exhibit,
  ProofEvidence,
  RequestCard,
} from '../../../model/decision.ts';
import { lookAlikeWarnings } from '../../../ui/lookAlikes.ts';
import { requestText } from '../request/requestText.ts';
import { toCsv } from './csv.ts';
import { actorOf, closedAt } from './records.ts';

/** The decisions that matched `query` at the time `at`. */
export interface Selection {
  decisions: readonly Decision[];
  query: string;
  /** Why the server kept some requests back. */
  withheld: string | null;
  at: number;
}

type Dated<Entry extends Act> = Omit<Entry, 'at'> & { at: string | null };

/** One decision as it is exported. Other programs read this, so fields are only ever added. */
interface ExportedDecision {
  id: string;
  source: string;
  kind: string;
  state: string;
  askedAt: string | null;
  decidedAt: string | null;
  decidedBy: string | null;
  /** The name comes from the sender and is not verified. */
  claimed: boolean;
  reason: string | null;
  /** A request cannot change and a ruling always stands, so these two are never true. */
  changedAfterwards: false;
  overtaken: false;
  delivery: string | null;
  alarm: string | null;
  proof: ProofEvidence | null;
  request: ExportedRequest;
  requestId: string;
  /** It is the server's record, and not only this browser's. */
  recorded: boolean;
  verified: boolean;
  basis: string | null;
  approvers: string[];
  receipt: string | null;
  outcome: Dated<NonNullable<Decision['outcome']>> | null;
  revocation: Dated<Act & { reason: string }> | null;
  alarmAcknowledged: Dated<Act> | null;
  remarks: string[];
  reveals: Dated<Act>[];
  erased: Dated<Act> | null;
}

interface ExportedRequest extends Omit<RequestCard, 'asker' | 'proofClaim'> {
  asker: string;
  proofClaim: { graphId: string; graphSha256: string } | null;
  warnings: string[];
}

export function historyAsJson({ decisions, query, withheld, at }: Selection): string {
  const file = {
    format: 'swarmdeck.decisions',
    version: 1,
    exportedAt: isoTime(at),
    filter: query.trim() === '' ? null : { q: query },
    withheld,
    decisions: decisions.map(exportDecision),
  };

  return `${JSON.stringify(file, null, 2)}\n`;
}

const CSV_COLUMNS: [name: string, read: (decision: ExportedDecision) => string | null][] = [
  ['id', ({ id }) => id],
  ['source', ({ source }) => source],
  ['kind', ({ kind }) => kind],
  ['state', ({ state }) => state],
  ['asked_at', ({ askedAt }) => askedAt],
  ['asked_by', ({ request }) => request.asker],
  ['decided_at', ({ decidedAt }) => decidedAt],
  ['decided_by', ({ decidedBy }) => decidedBy],
  ['claimed', ({ claimed }) => String(claimed)],
  ['reason', ({ reason }) => reason],
  ['changed_afterwards', ({ changedAfterwards }) => String(changedAfterwards)],
  ['delivery', ({ delivery }) => delivery],
  ['alarm', ({ alarm }) => alarm],
  ['proof', ({ proof }) => proof && describeProof(proof)],
  ['title', ({ request }) => request.title],
  ['request', ({ request }) => describeRequest(request)],
  ['overtaken', ({ overtaken }) => String(overtaken)],
  ['request_id', ({ requestId }) => requestId],
  ['verified', ({ verified }) => String(verified)],
  ['basis', ({ basis }) => basis],
  ['approvers', ({ approvers }) => approvers.join('\n')],
  ['outcome', ({ outcome }) => outcome?.status ?? null],
  ['revoked_by', ({ revocation }) => revocation?.by ?? null],
  ['revocation_reason', ({ revocation }) => revocation?.reason ?? null],
  ['alarm_acknowledged_by', ({ alarmAcknowledged }) => alarmAcknowledged?.by ?? null],
  ['remarks', ({ remarks }) => remarks.join('\n')],
  ['erased_by', ({ erased }) => erased?.by ?? null],
  ['receipt', ({ receipt }) => receipt],
];

export function historyAsCsv({ decisions, query, withheld }: Selection): string {
  const header = [...CSV_COLUMNS.map(([name]) => name), 'filter', 'withheld'];
  const rows = decisions
    .map(exportDecision)
    .map((decision) => [
      ...CSV_COLUMNS.map(([, read]) => read(decision) ?? ''),
      query,
      withheld ?? '',
    ]);

  return toCsv([header, ...rows]);
}

function exportDecision(decision: Decision): ExportedDecision {
  const { id, source, kind, state, ruling, outcome, revocation, alarm, erased } = decision;

  return {
    id,
    source,
    kind,
    state,
    askedAt: isoTime(decision.askedAt),
    decidedAt: isoTime(closedAt(decision)),
    decidedBy: actorOf(decision),
    claimed: ruling?.basis === 'unverified',
    reason: ruling?.reason ?? null,
    changedAfterwards: false,
    overtaken: false,
    delivery: decision.delivery?.state ?? null,
    alarm: alarm?.text ?? null,
    proof: ruling?.proof ?? null,
    request: exportRequest(decision),
    requestId: decision.requestId,
    recorded: decision.isRecorded,
    verified: ruling?.basis === 'verified',
    basis: ruling?.basis ?? null,
    approvers: ruling?.approvers ?? [],
    receipt: ruling?.receipt ?? null,
    outcome: outcome && { ...dated(outcome), status: outcome.status, note: outcome.note },
    revocation: revocation && { ...dated(revocation), reason: revocation.reason },
    alarmAcknowledged: alarm?.acknowledged ? dated(alarm.acknowledged) : null,
    remarks: decision.remarks,
    reveals: decision.reveals.map(dated),
    erased: erased && dated(erased),
  };
}

function dated({ by, at }: Act): Dated<Act> {
  return { by, at: isoTime(at) };
}

/** Copies each field, because the argument may be a whole `Decision` with more fields. */
function exportRequest(request: RequestCard): ExportedRequest {
  const claim = request.proofClaim;

  return {
    title: request.title,
    asker: request.asker.name,
    askerDirectory: request.askerDirectory,
    parents: request.parents,
    facts: request.facts,
    exhibits: request.exhibits,
    criteria: request.criteria,
    checks: request.checks,
    productionTarget: request.productionTarget,
    proofClaim: claim && { graphId: claim.graphId, graphSha256: claim.graphSha256 },
    form: request.form,
    suggestions: request.suggestions,
    warnings: lookAlikeWarnings(requestText(request)),
  };
}

function describeRequest(request: ExportedRequest): string {
  const { exhibits, form, facts, criteria, checks, parents, proofClaim, productionTarget } =
    request;

  return [
    ...exhibits.map(describeExhibit),
    ...form.flatMap(({ question, options }) => [
      `Question: ${question}`,
      ...options.map(({ label }) => `Option: ${label}`),
    ]),
    ...request.suggestions.map((suggestion) => `Option: ${suggestion}`),
    ...facts.map(
      ({ label, value, warning }) => `${label}: ${value}${warning ? ` (warning: ${warning})` : ''}`,
    ),
    ...criteria.map((criterion) => `Criterion: ${criterion}`),
    ...checks.map(({ result, label }) => `Guardrail (${result}): ${label}`),
    ...request.warnings.map((warning) => `Warning: ${warning}`),
    productionTarget !== null && `Production target: ${productionTarget}`,
    parents.length > 0 && `Delegated by: ${parents.join(' › ')}`,
    request.askerDirectory && `Asker in the directory: ${request.askerDirectory}`,
    proofClaim && `Proof named: ${proofClaim.graphId} ${proofClaim.graphSha256}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function describeExhibit(exhibit: Exhibit): string {
  if (exhibit.kind === 'diff') {
    return `${exhibit.path} before: ${exhibit.before}\n${exhibit.path} after: ${exhibit.after}`;
  }

  return `${exhibit.label}${exhibit.clipped ? ' (clipped)' : ''}: ${exhibit.text}`;
}

export function describeProof({ verdict, matchesClaim }: ProofEvidence): string {
  return `${verdict}, ${matchesClaim ? 'the graph that was named' : 'not the graph that was named'}`;
}

/** `toJSON` gives null for a time that no date can hold, where `toISOString` would throw. */
function isoTime(at: number | null): string | null {
  return at === null ? null : new Date(at).toJSON();
}

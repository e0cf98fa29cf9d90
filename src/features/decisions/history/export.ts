import type { Exhibit, ProofEvidence, RequestCard } from '../../../model/decision.ts';
import { toCsv } from './csv.ts';
import { actorOf, closedAt, type DecisionRecord, requestAsShown } from './records.ts';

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
  /** The request changed after the decision, which was on the version given here. */
  changedAfterwards: boolean;
  /** The ruling no longer stands. Its request may have another entry, under the same id. */
  overtaken: boolean;
  delivery: string | null;
  alarm: string | null;
  proof: ProofEvidence | null;
  request: ExportedRequest;
}

interface ExportedRequest extends Omit<RequestCard, 'asker' | 'proofClaim'> {
  asker: string;
  proofClaim: { graphId: string; graphSha256: string } | null;
}

export function historyAsJson(history: readonly DecisionRecord[], exportedAt: number): string {
  const file = {
    format: 'swarmdeck.decisions',
    version: 1,
    exportedAt: isoTime(exportedAt),
    decisions: history.map(exportDecision),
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
];

export function historyAsCsv(history: readonly DecisionRecord[]): string {
  const header = CSV_COLUMNS.map(([name]) => name);
  const rows = history
    .map(exportDecision)
    .map((decision) => CSV_COLUMNS.map(([, read]) => read(decision) ?? ''));

  return toCsv([header, ...rows]);
}

function exportDecision(decision: DecisionRecord): ExportedDecision {
  const { id, source, kind, state, ruling } = decision;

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
    changedAfterwards: decision.ruledRequest !== null,
    overtaken: decision.isOvertaken ?? false,
    delivery: decision.delivery?.state ?? null,
    alarm: decision.alarm?.text ?? null,
    proof: ruling?.proof ?? null,
    request: exportRequest(requestAsShown(decision)),
  };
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
  };
}

function describeRequest({ exhibits, form, facts, criteria, checks }: ExportedRequest): string {
  return [
    ...exhibits.map(describeExhibit),
    ...form.map(({ question }) => `Question: ${question}`),
    ...facts.map(({ label, value }) => `${label}: ${value}`),
    ...criteria.map((criterion) => `Criterion: ${criterion}`),
    ...checks.map(({ result, label }) => `Guardrail (${result}): ${label}`),
  ].join('\n');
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

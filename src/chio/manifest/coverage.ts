/** For each way that a runtime call can end, a manifest gives a receipt or a reason to have none. */

import { Inspection, inspect } from '../inspection.ts';
import { type CoveredRow, RECEIPT_CATEGORIES } from '../records/manifest.ts';
import { BUILT_IN_CLAIMS, isFirstRun, makesClaim } from './claims.ts';
import { checkRef, type ExportContext, type ReferencedFile } from './refs.ts';

type Row = Inspection<CoveredRow>;

const COVERAGE = 'proof-room.receipt-coverage.';

const STATUS_PREFIXES: Record<CoveredRow['category'], string> = {
  runtime_terminal_allow: 'allowed_',
  runtime_terminal_denial: 'denied_',
  runtime_terminal_failure: 'failed_',
};

const RECEIPT_EVIDENCE = 'chio.proof-room.receipt-evidence.v1';
const RECEIPT_SCHEMAS = [RECEIPT_EVIDENCE, 'chio.receipt.v1', 'chio.runtime.terminal-receipt.v1'];
const RECEIPT_FIELDS = ['receipt_id', 'policy_digest', 'signature', 'kernel_key'];

export function checkCoverage(context: ExportContext): void {
  const { manifest, run } = context;
  const mustBeFull =
    isFirstRun(manifest.record) || makesClaim(manifest.record, BUILT_IN_CLAIMS.coverage);
  const seen = new Set<string>();

  for (const row of manifest.each('receipt_coverage')) {
    const { record, place } = row;
    const { category } = record;
    row.firstOf(seen, 'category', `${COVERAGE}duplicate: ${category}`);

    if (record.status === 'covered') {
      const covered = new Inspection(record, place);
      statusFitsCategory(covered);
      receiptIsFilled(covered, receiptOf(covered, context));
      // A runtime kernel signs receipts, and how the wrapped profile does so is not known.
      run.leaveUnchecked('receipt-signatures');
    } else if (mustBeFull && category !== 'runtime_terminal_failure') {
      throw row.refusal('missing', 'status', `${COVERAGE}exclusion-forbidden: ${category}`);
    }
  }

  const absent = RECEIPT_CATEGORIES.find((category) => !seen.has(category));
  if (mustBeFull && absent) {
    throw manifest.refusal('missing', 'receipt_coverage', `${COVERAGE}category-missing: ${absent}`);
  }
}

function statusFitsCategory(row: Row): void {
  const { category, terminal_status } = row.record;
  if (terminal_status.startsWith(STATUS_PREFIXES[category])) return;

  throw row.refusal('inconsistent', 'terminal_status', `${COVERAGE}status-mismatch: ${category}`);
}

function receiptOf(row: Row, context: ExportContext): ReferencedFile {
  const { category, artifact_path } = row.record;

  const ref = context.manifest
    .each('artifacts')
    .find(({ record }) => record.path === artifact_path);
  if (!ref) {
    const sentence = `${COVERAGE}artifact-unregistered: ${category} -> ${artifact_path}`;
    throw row.refusal('missing', 'artifact_path', sentence);
  }
  if (!RECEIPT_SCHEMAS.includes(ref.record.schema)) {
    const sentence = `proof-room.schema-mismatch: receipt_coverage expected ${RECEIPT_EVIDENCE}`;
    throw ref.refusal('malformed', 'schema', sentence);
  }
  return checkRef(context, ref, 'receipt_coverage');
}

function receiptIsFilled({ record: row }: Row, { path, json }: ReferencedFile): void {
  const receipt = inspect({ path, record: json });

  if (typeof json.terminal_status !== 'string') {
    const sentence = `${COVERAGE}terminal-status-missing: ${row.category}`;
    throw receipt.refusal('missing', 'terminal_status', sentence);
  }
  if (json.terminal_status !== row.terminal_status) {
    const sentence = `${COVERAGE}status-mismatch: ${row.category}`;
    throw receipt.refusal('inconsistent', 'terminal_status', sentence);
  }

  const field = RECEIPT_FIELDS.find((name) => typeof json[name] !== 'string' || json[name] === '');
  if (field)
    throw receipt.refusal('missing', field, `${COVERAGE}${field}-missing: ${row.category}`);
}

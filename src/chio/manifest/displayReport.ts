/** The report that Chio's viewer shows must show the manifest's claims, all of them and no others. */

import { canonicalText } from '../canonical.ts';
import { type Inspection, inspect } from '../inspection.ts';
import {
  type DisplayReport,
  displayReportShape,
  EXPORT_SCHEMAS,
  type Manifest,
  type ManifestClaim,
} from '../records/manifest.ts';
import { indexBy } from '../swarm/context.ts';
import { checkRef, type ExportContext, validated } from './refs.ts';

type At = Inspection<DisplayReport>;
type Rendered = Inspection<DisplayReport['rendered_claims'][number]>;

const DISPLAY = 'proof-room.ui-report.';
const REF = 'proof_room_verifier_report_ref';

export function checkDisplayReport(context: ExportContext, storedVerdict: string): void {
  const manifest = context.manifest.record;
  const file = checkRef(context, context.manifest.member(REF), REF, EXPORT_SCHEMAS.displayReport);
  const report = inspect({ path: file.path, record: validated(displayReportShape, file, REF) });

  report.equals('bundle_id', manifest.bundle_id, `${DISPLAY}bundle-mismatch`);
  report.equals('fixture_id', manifest.fixture_id, `${DISPLAY}fixture-mismatch`);
  report.equals('verdict', storedVerdict, `${DISPLAY}verdict-mismatch`);
  namesTheStoredReport(report, manifest);

  // If an id repeats, its first claim counts.
  const claims = indexBy(manifest.claims.toReversed(), ({ claim_id }) => claim_id);
  const shown = new Set<string>();

  for (const rendered of report.each('rendered_claims')) {
    const id = rendered.record.claim_id;
    rendered.firstOf(shown, 'claim_id', `${DISPLAY}rendered-claim-duplicate: ${id}`);

    const claim = rendered.names('claim_id', claims, `${DISPLAY}rendered-claim-unbacked: ${id}`);
    agreesWithClaim(rendered, claim, manifest);
  }

  const hidden = manifest.claims.find(({ claim_id }) => !shown.has(claim_id));
  if (hidden) {
    const sentence = `${DISPLAY}rendered-claim-missing: ${hidden.claim_id}`;
    throw report.refusal('missing', 'rendered_claims', sentence);
  }
}

function namesTheStoredReport(report: At, manifest: Manifest): void {
  const expected = canonicalText(manifest.verifier_report_ref, 'wrapped');
  const actual = canonicalText(report.record.source_verifier_report_ref, 'wrapped');
  if (actual === expected) return;

  const sentence = 'proof-room.report.hash-mismatch: UI report source ref drifted';
  throw report.refusal('inconsistent', 'source_verifier_report_ref', sentence, {
    expected,
    actual,
  });
}

function agreesWithClaim(rendered: Rendered, claim: ManifestClaim, manifest: Manifest): void {
  const { claim_id: id, source, verdict } = rendered.record;
  const isRequired = claim.required_artifacts.includes(source);
  const unbacked = (): Error =>
    rendered.refusal(
      'inconsistent',
      'source',
      `${DISPLAY}rendered-claim-source-unbacked: ${id} -> ${source}`,
    );

  if (!isRequired && source !== manifest.verifier_report_ref.path) throw unbacked();
  rendered.equals('verdict', claim.result, `${DISPLAY}rendered-claim-result-mismatch: ${id}`);
  if (!isRequired && verdict === 'verified') throw unbacked();
}

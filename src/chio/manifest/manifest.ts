/** The checks of an export, in Chio's order. An export is a bundle with a signed manifest. */

import { type BundleFiles, Lookup, MANIFEST, manifestLayout } from '../envelope/layout.ts';
import { IN_EXPORT } from '../failureCodes.ts';
import { inspect } from '../inspection.ts';
import type { Json } from '../json.ts';
import { ENVELOPE_SCHEMAS } from '../records/envelope.ts';
import { readJson, recordFrom } from '../records/fields.ts';
import { EXPORT_SCHEMAS, manifestShape } from '../records/manifest.ts';
import { Refused } from '../refusal.ts';
import type { Run } from '../run.ts';
import { checkManifestClaims, isFirstRun } from './claims.ts';
import { checkCoverage } from './coverage.ts';
import { checkDisplayReport } from './displayReport.ts';
import { checkNegativeCases } from './negativeCases.ts';
import { checkRef, type ExportContext, type ReferencedFile } from './refs.ts';
import { checkSignature } from './signature.ts';
import { checkSource } from './source.ts';
import { checkStoredReport } from './storedReport.ts';

export async function checkManifest(files: BundleFiles, run: Run): Promise<void> {
  try {
    run.begin('manifest');
    const file = new Lookup(files, ['']).resolve(MANIFEST);
    const source = { prefix: 'invalid Proof Room manifest JSON: ', artifact: MANIFEST };
    const json = readJson(file.bytes, source);
    const context = contextOf(files, json, run);

    run.begin('bundle-signature');
    await checkSignature(context, file);

    const stored = await checkWhatItClaims(context);

    run.begin('negative-cases');
    await checkNegativeCases(context, {
      json,
      check: (mutated, fork) => checkMutated(contextOf(files, mutated, fork)),
    });

    checkWhatItLists(context, stored);
  } catch (error) {
    throw error instanceof Refused ? error.behind(IN_EXPORT) : error;
  }
}

/** A negative case's copy of the manifest is not signed, and its own cases are not run. */
async function checkMutated(context: ExportContext): Promise<void> {
  checkWhatItLists(context, await checkWhatItClaims(context));
}

function contextOf(files: BundleFiles, json: Json, run: Run): ExportContext {
  const source = { prefix: 'proof-room.schema-violation: manifest: ', artifact: MANIFEST };
  const record = recordFrom(manifestShape, json, source);

  return { files, run, manifest: inspect({ path: MANIFEST, record }) };
}

/** Returns the stored report. */
async function checkWhatItClaims(context: ExportContext): Promise<ReferencedFile> {
  const { files, manifest, run } = context;
  const root = (
    field: 'transaction_passport_ref' | 'evidence_graph_ref' | 'verifier_report_ref',
    schema: string,
  ): ReferencedFile => checkRef(context, manifest.member(field), field, schema);

  run.begin('manifest-roots');
  const passport = root('transaction_passport_ref', ENVELOPE_SCHEMAS.passport);
  root('evidence_graph_ref', ENVELOPE_SCHEMAS.evidenceGraph);
  if (isFirstRun(manifest.record)) run.leaveUnchecked('first-run');
  const stored = root('verifier_report_ref', EXPORT_SCHEMAS.storedReport);

  const transaction = await checkSource(manifestLayout(files, passport, ''), run);

  run.begin('stored-report');
  checkStoredReport(stored, transaction, run);

  run.begin('manifest-claims');
  checkManifestClaims(context, stored.json);

  run.begin('receipt-coverage');
  checkCoverage(context);

  return stored;
}

function checkWhatItLists(context: ExportContext, stored: ReferencedFile): void {
  const { manifest, run } = context;
  const display = manifest.record.proof_room_verifier_report_ref;

  run.begin('listed-files');
  const { verdict } = stored.json;
  if (typeof verdict !== 'string') {
    const detail = { artifact: stored.path, field: 'verdict' };
    throw new Refused('malformed', 'proof-room.report.verdict-missing', detail);
  }

  const artifacts = manifest.each('artifacts');
  for (const [index, artifact] of artifacts.entries()) {
    const { path, schema } = artifact.record;
    const isDisplayReport = path === display.path && schema === display.schema;

    run.progress(index, artifacts.length);
    checkRef(context, artifact, isDisplayReport ? 'ui-report' : 'artifact');
  }

  run.begin('display-report');
  checkDisplayReport(context, verdict);
}

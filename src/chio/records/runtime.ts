/** The records that tie a runtime's proof package to a bundle. None of them is signed. */

import * as v from 'valibot';
import { maybe, openObject, text, texts, u64 } from './fields.ts';

export interface RuntimeKind {
  /** Its role in the evidence graph. */
  role: string;
  /** Where there is one, a node is also found by it, and must have it. */
  schemaId?: string;
}

function kind(name: string): Required<RuntimeKind> {
  return { role: `runtime-${name}`, schemaId: `chio.runtime.${name}.v1` };
}

export const RUNTIME_KINDS = {
  parity: kind('proof-parity-report'),
  regeneration: kind('proof-regeneration-report'),
  input: kind('proof-regeneration-input'),
  evidence: kind('evidence-manifest'),
  workflow: kind('workflow-run-report'),
  proofPackage: { role: 'runtime-proof-package' },
  verifierReport: { role: 'runtime-verifier-report' },
  workflowReceipt: { role: 'runtime-workflow-receipt' },
};

export const parityShape = v.strictObject({
  schema: text,
  runId: text,
  accepted: v.boolean(),
  failureCode: maybe(text),
  generatedAtUnixMs: u64,
  staticProofPackageSha256: text,
  runtimeProofPackageSha256: text,
  staticVerifierReportSha256: text,
  runtimeVerifierReportSha256: text,
  comparedFields: texts,
  mismatches: v.array(
    v.strictObject({ field: text, staticValueSha256: text, runtimeValueSha256: text }),
  ),
});

const step = openObject({
  stepIndex: u64,
  admissionReportSha256: maybe(text),
  toolReceiptSha256: text,
  bilateralDsseSha256: text,
  workflowStepSha256: text,
});

const sourceRecords = v.pipe(v.array(step), v.minLength(1, 'must not be empty'));

export const regenerationShape = openObject({
  runId: text,
  accepted: v.boolean(),
  failureCode: maybe(text),
  proofPackageSha256: text,
  verifierReportSha256: text,
  workflowReceiptSha256: text,
  sourceRecords,
});

export const regenerationInputShape = openObject({
  runId: text,
  evidenceManifestSha256: text,
  workflowRunReportSha256: text,
  sourceRecords,
});

export const runtimeEvidenceShape = openObject({
  runId: text,
  workflowRunReportSha256: text,
  proofRegenerationReportSha256: text,
  entries: v.array(openObject({ role: text, sha256: text, byteCount: u64 })),
});

export const workflowRunShape = openObject({
  runId: text,
  accepted: v.boolean(),
  failureCode: maybe(text),
  proofRegenerationReportSha256: text,
  stepEvidence: v.array(step),
});

export type ParityReport = v.InferOutput<typeof parityShape>;
export type Step = v.InferOutput<typeof step>;
export type Regeneration = v.InferOutput<typeof regenerationShape>;
export type RegenerationInput = v.InferOutput<typeof regenerationInputShape>;
export type RuntimeEvidence = v.InferOutput<typeof runtimeEvidenceShape>;
export type WorkflowRun = v.InferOutput<typeof workflowRunShape>;

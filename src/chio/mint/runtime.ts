/** A stand-in for a runtime's evidence: a parity report and the seven files behind it. */

import type { Canonical, Profile } from '../canonical.ts';
import { digestOf } from '../crypto/digest.ts';
import { recordDigest } from '../crypto/preimages.ts';
import {
  type ParityReport,
  type Regeneration,
  type RegenerationInput,
  RUNTIME_KINDS,
  type RuntimeEvidence,
  type Step,
  type WorkflowRun,
} from '../records/runtime.ts';
import { EVIDENCE_ENTRIES } from '../runtime/regeneration.ts';
import { PENDING } from './draft.ts';
import { fileOf, type ListedFile } from './envelope.ts';
import { fill } from './sign.ts';

type WithSchema<Fields> = Fields & { schema: string };

export interface RuntimeDraft {
  parity: ParityReport;
  regeneration: WithSchema<Regeneration>;
  input: WithSchema<RegenerationInput>;
  evidence: WithSchema<RuntimeEvidence>;
  workflow: WithSchema<WorkflowRun>;
  proofPackage: WithSchema<Record<string, Canonical>>;
  verifierReport: WithSchema<Record<string, Canonical>>;
  workflowReceipt: WithSchema<Record<string, Canonical>>;
}

export function draftRuntime(runId: string, nowMs: bigint): RuntimeDraft {
  const steps = (): Step[] => [
    {
      stepIndex: 0n,
      admissionReportSha256: digestOf('sample admission report'),
      toolReceiptSha256: digestOf('sample tool receipt'),
      bilateralDsseSha256: digestOf('sample bilateral envelope'),
      workflowStepSha256: digestOf('sample workflow step'),
    },
  ];

  return {
    proofPackage: { schema: 'chio.attest.proof-package.v1', runId, sample: true },
    verifierReport: { schema: 'chio.attest.verifier-report.v1', runId, sample: true },
    workflowReceipt: { schema: 'chio.workflow-receipt.v1', runId, sample: true },
    regeneration: {
      schema: RUNTIME_KINDS.regeneration.schemaId,
      runId,
      accepted: true,
      proofPackageSha256: PENDING,
      verifierReportSha256: PENDING,
      workflowReceiptSha256: PENDING,
      sourceRecords: steps(),
    },
    workflow: {
      schema: RUNTIME_KINDS.workflow.schemaId,
      runId,
      accepted: true,
      proofRegenerationReportSha256: PENDING,
      stepEvidence: steps(),
    },
    evidence: {
      schema: RUNTIME_KINDS.evidence.schemaId,
      runId,
      workflowRunReportSha256: PENDING,
      proofRegenerationReportSha256: PENDING,
      entries: EVIDENCE_ENTRIES.map(([role]) => ({ role, sha256: PENDING, byteCount: 0n })),
    },
    input: {
      schema: RUNTIME_KINDS.input.schemaId,
      runId,
      evidenceManifestSha256: PENDING,
      workflowRunReportSha256: PENDING,
      sourceRecords: steps(),
    },
    parity: {
      schema: RUNTIME_KINDS.parity.schemaId,
      runId,
      accepted: true,
      generatedAtUnixMs: nowMs,
      staticProofPackageSha256: PENDING,
      runtimeProofPackageSha256: PENDING,
      staticVerifierReportSha256: PENDING,
      runtimeVerifierReportSha256: PENDING,
      comparedFields: ['proof_claims'],
      mismatches: [],
    },
  };
}

/** Fills in the digests, each after those of the record that it covers, and writes the files. */
export function sealRuntime(draft: RuntimeDraft, profile: Profile): ListedFile[] {
  const { regeneration, workflow, evidence, input, parity } = draft;
  const digest = (name: keyof RuntimeDraft): string => recordDigest(draft[name], profile);

  fill(regeneration, 'proofPackageSha256', digest('proofPackage'));
  fill(regeneration, 'verifierReportSha256', digest('verifierReport'));
  fill(regeneration, 'workflowReceiptSha256', digest('workflowReceipt'));
  fill(workflow, 'proofRegenerationReportSha256', digest('regeneration'));

  fill(evidence, 'proofRegenerationReportSha256', digest('regeneration'));
  fill(evidence, 'workflowRunReportSha256', digest('workflow'));
  for (const [role, name] of EVIDENCE_ENTRIES) {
    const entry = evidence.entries.find((listed) => listed.role === role);
    if (!entry) continue;

    const bytes = fileOf(draft[name]);
    fill(entry, 'sha256', digestOf(bytes));
    entry.byteCount ||= BigInt(bytes.length);
  }

  fill(input, 'workflowRunReportSha256', digest('workflow'));
  fill(input, 'evidenceManifestSha256', digest('evidence'));
  for (const side of ['static', 'runtime'] as const) {
    fill(parity, `${side}ProofPackageSha256`, digest('proofPackage'));
    fill(parity, `${side}VerifierReportSha256`, digest('verifierReport'));
  }

  const names = [
    'parity',
    'input',
    'evidence',
    ...EVIDENCE_ENTRIES.map(([, name]) => name),
  ] as const;
  return names.map((name) => {
    const { role } = RUNTIME_KINDS[name];
    return { path: `${role}.json`, role, schema: draft[name].schema, bytes: fileOf(draft[name]) };
  });
}

import type { ReactNode } from 'react';
import { CHECK_TITLES } from '../../../chio/checks.ts';
import { NOT_CHECKED } from '../../../chio/explain.ts';
import { isTestKey } from '../../../chio/keys.ts';
import type { Signer } from '../../../chio/refusal.ts';
import { reasonOf, reportOf } from '../../../chio/verdict.ts';
import { type FactLine, Facts } from '../../../ui/Facts.tsx';
import { ROLE_NAMES } from '../trust/KeyMarks.tsx';
import { isSame } from '../trust/keyring.ts';
import { meaningOf } from '../verdict/Banner.tsx';
import { faultFacts } from '../verdict/Fault.tsx';
import { bundleName, formatUtc, VERDICTS } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { countsOf, NotProven } from './SwarmReport.tsx';

export function BundleSheet({ result }: { result: Result }): ReactNode {
  const { verdict, checks } = result;

  return (
    <>
      <h1 className="font-display text-title uppercase">
        Chio proof: {VERDICTS[verdict.verdict].word}
      </h1>
      <p>{meaningOf(result)}</p>

      <Facts facts={[...findings(result), ...terms(result)]} />

      <h3 className="font-bold">Checks, in order</h3>
      <ol className="list-decimal columns-2 pl-6">
        {checks.map(({ check, outcome }) => (
          <li key={check}>
            {CHECK_TITLES[check]}: {outcome}
          </li>
        ))}
      </ol>

      {verdict.verdict !== 'rejected' && <NotProven result={result} />}
    </>
  );
}

function findings({ verdict }: Result): FactLine[] {
  if (verdict.verdict === 'rejected') {
    return [
      { label: 'Reason', value: reasonOf(verdict), mono: true },
      { label: 'File', value: verdict.refusal.artifact, mono: true },
      ...faultFacts(verdict.refusal),
    ];
  }

  const report = reportOf(verdict);
  const gaps = verdict.verdict === 'incomplete' ? verdict.gaps : [];
  return [
    ...gaps.map((gap) => ({ label: 'Not checked', value: NOT_CHECKED[gap] })),
    { label: 'Covers', value: report && countsOf(report) },
    { label: 'Claims', value: report?.verifiedClaims.join(', '), mono: true },
  ];
}

function terms(result: Result): FactLine[] {
  const { swarm, signers, verdict } = result;

  return [
    { label: 'Bundle', value: bundleName(result) },
    { label: 'Bundle digest', value: result.bundleSha256, mono: true },
    { label: 'Manifest digest', value: result.manifestSha256, mono: true },
    { label: 'Graph', value: swarm.graph?.record.graphId, mono: true },
    { label: 'Graph digest', value: result.graphSha256, mono: true },
    { label: 'Pool digest', value: result.poolSha256, mono: true },
    { label: 'Signature profile', value: verdict.profile },
    timeLine(result),
    ...signers.map((signer) => keyLine(signer, result)),
    ...result.bundle.notes.map((note) => ({ label: 'Note', value: note })),
  ];
}

export function timeLine({ atMs, isAsOf }: Result): FactLine {
  return {
    label: 'Time used',
    value: `${formatUtc(atMs)}${isAsOf ? ', chosen by the reviewer' : ''}`,
  };
}

export function keyLine(signer: Signer, { keys }: Result): FactLine {
  const trusted = keys.find((key) => isSame(key, signer));
  const notes = [
    trusted ? trusted.name || 'trusted' : 'NOT TRUSTED',
    ...(isTestKey(signer.key) ? ['PUBLISHED TEST KEY'] : []),
  ];

  return {
    label: `${ROLE_NAMES[signer.role]} key`,
    value: `${signer.key} (${notes.join('; ')})`,
    mono: true,
  };
}

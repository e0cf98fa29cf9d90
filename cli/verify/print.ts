import { CHECK_TITLES } from '../../src/chio/checks.ts';
import { explain, NOT_CHECKED } from '../../src/chio/explain.ts';
import { meetsPin, type Pin } from '../../src/chio/intake/pins.ts';
import { isTestKey } from '../../src/chio/keys.ts';
import type { Refusal } from '../../src/chio/refusal.ts';
import { reasonOf, reportOf, type Verdict } from '../../src/chio/verdict.ts';
import type { Trust } from '../../src/chio/verify.ts';

/** A bundle's ids must not be able to move the cursor or forge a line of their own. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

export function asJson(path: string, verdict: Verdict): string {
  return JSON.stringify({
    path,
    verdict: verdict.verdict,
    reason: reasonOf(verdict),
    report: reportOf(verdict),
  });
}

export function asText(path: string, verdict: Verdict, pin: Pin | undefined): string {
  const details = [...detailsOf(verdict), ...(pin ? [againstPin(verdict, pin)] : [])];

  return [`${verdict.verdict.toUpperCase()} ${path}`, ...details.map((line) => `  ${line}`)]
    .map((line) => line.replace(UNPRINTABLE, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`))
    .join('\n');
}

export function testKeyWarnings({ witnessKeys, rootKeys }: Trust): string[] {
  return [...new Set([...witnessKeys, ...rootKeys])]
    .filter(isTestKey)
    .map((key) => `Warning: ${key.slice(0, 8)}… is a published test key. Anyone can sign with it.`);
}

function detailsOf(verdict: Verdict): string[] {
  if (verdict.verdict === 'rejected') return refusalLines(verdict.refusal);

  const { report, profile } = verdict;
  const summary = report && `${report.graphId}: ${report.taskCount} tasks, ${profile} signatures`;
  if (verdict.verdict === 'verified') return summary ? [summary] : [];

  return [
    ...(summary ? [summary] : []),
    ...verdict.gaps.map((gap) => `Not checked: ${NOT_CHECKED[gap]}`),
    'This is not a pass. Run chio proof verify on it for the rest.',
  ];
}

function refusalLines(refusal: Refusal): string[] {
  const { headline, meaning, advice } = explain(refusal);
  const facts = [
    ['Check', CHECK_TITLES[refusal.check]],
    ['File', refusal.artifact],
    ['Field', refusal.field],
    ['Expected', refusal.expected],
    ['Found', refusal.actual],
    ['Signer', refusal.signer && `${refusal.signer.key} (${refusal.signer.role})`],
  ];

  return [
    refusal.sentence,
    `${headline}. ${meaning}`,
    advice,
    ...facts.flatMap(([label, value]) => (value ? `${label}:`.padEnd(10) + value : [])),
  ];
}

function againstPin(verdict: Verdict, pin: Pin): string {
  if (meetsPin(verdict, pin)) return 'This is the result pinned beside it.';
  return `This is NOT the result pinned beside it: ${pin.failure ?? pin.verdict}`;
}

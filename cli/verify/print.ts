import { CHECK_TITLES, type Check } from '../../src/chio/checks.ts';
import { explain, NOT_CHECKED, PACKAGE_NOT_PROVEN } from '../../src/chio/explain.ts';
import type { FoundBundle } from '../../src/chio/intake/bundle.ts';
import { meetsPin, type Pin } from '../../src/chio/intake/pin.ts';
import { isTestKey, KEY_ROLES, keysIn, type Trust } from '../../src/chio/keys.ts';
import type { Refusal } from '../../src/chio/refusal.ts';
import { reasonOf, reportOf, type Verdict } from '../../src/chio/verdict.ts';
import type { Verification } from '../../src/chio/verify.ts';

/** A bundle's ids must not be able to move the cursor or forge a line of their own. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

export function asJson(path: string, verdict: Verdict, { notes }: FoundBundle): string {
  return JSON.stringify({
    path,
    verdict: verdict.verdict,
    reason: reasonOf(verdict),
    report: reportOf(verdict),
    ...(notes.length > 0 && { notes }),
  });
}

export function asText(path: string, verification: Verification, bundle: FoundBundle): string {
  const { verdict } = verification;
  const details = [
    ...detailsOf(verification),
    ...bundle.notes.map((note) => `Note: ${note}`),
    ...(bundle.pin ? [againstPin(verdict, bundle.pin)] : []),
  ];

  return [`${verdict.verdict.toUpperCase()} ${path}`, ...details.map((line) => `  ${line}`)]
    .map((line) => line.replace(UNPRINTABLE, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`))
    .join('\n');
}

export function testKeyWarnings(trust: Trust): string[] {
  return [...new Set(KEY_ROLES.flatMap((role) => keysIn(trust, role)))]
    .filter(isTestKey)
    .map((key) => `Warning: ${key.slice(0, 8)}… is a published test key. Anyone can sign with it.`);
}

function detailsOf({ verdict, checks, negativeCases }: Verification): string[] {
  if (verdict.verdict === 'rejected') return refusalLines(verdict.refusal);

  const { report, profile } = verdict;
  const ran = (name: Check): boolean => checks.some(({ check }) => check === name);
  const asStated = negativeCases.filter(({ outcome }) => outcome === 'failed as stated');

  const summary = [
    report && `${report.graphId}: ${report.taskCount} tasks, ${profile} signatures`,
    ran('manifest') &&
      `Signed manifest; ${asStated.length} of ${negativeCases.length} negative cases fail as stated`,
    ran('runtime-parity') && `Not proven: ${PACKAGE_NOT_PROVEN}`,
  ].filter((line) => typeof line === 'string');
  if (verdict.verdict === 'verified') return summary;

  return [
    ...summary,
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

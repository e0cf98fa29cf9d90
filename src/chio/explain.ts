/** Verdicts in plain words, for the page and the command alike. */

import type { Check, CheckResult } from './checks.ts';
import { unwrapped } from './failureCodes.ts';
import type { Refusal, RefusalKind, Resave } from './refusal.ts';
import type { Gap } from './verdict.ts';

export interface Explanation {
  /** One or two words that set this kind of refusal apart from the others. */
  headline: string;
  meaning: string;
  advice: string;
}

const BY_KIND: Record<RefusalKind, Explanation> = {
  untrusted: {
    headline: 'Signer not trusted',
    meaning: 'You have not chosen to trust its signer, so it may be genuine or not.',
    advice: 'Confirm the key with its owner by another channel, and only then trust it.',
  },
  altered: {
    headline: 'Altered',
    meaning: 'What is here is not what was signed.',
    advice: 'Do not rely on this copy. Ask its issuer for the original.',
  },
  expired: {
    headline: 'Expired',
    meaning: 'Part of it ran out before the time of this check.',
    advice: 'Ask for a fresh bundle. To audit an old one, verify it as of the time it was used.',
  },
  premature: {
    headline: 'Not yet valid',
    meaning: 'Part of it is dated after the time of this check.',
    advice: 'Check this computer’s clock and the signer’s: Chio allows no skew.',
  },
  revoked: {
    headline: 'Revoked',
    meaning: 'The bundle’s revocation epoch withdraws a signer or planner that it depends on.',
    advice: 'Treat the work as unauthorised, and find out why it was revoked.',
  },
  overreach: {
    headline: 'Over its authority',
    meaning: 'It takes more than it was granted.',
    advice: 'Treat the work as unauthorised, and tell whoever runs the planner.',
  },
  inconsistent: {
    headline: 'Inconsistent',
    meaning: 'Two parts of the bundle contradict each other.',
    advice: 'It may mix files from different runs. Ask its issuer to export it again.',
  },
  missing: {
    headline: 'Evidence missing',
    meaning: 'Something that the proof needs is not there.',
    advice: 'Open the bundle’s whole folder or archive, or ask its issuer for all of it.',
  },
  malformed: {
    headline: 'Malformed',
    meaning: 'Part of it is not written as Chio requires.',
    advice: 'Ask its issuer for a copy that no editor or other tool has touched.',
  },
  oversized: {
    headline: 'Too large',
    meaning: 'It is past a limit on size, so it was not checked further.',
    advice: 'Open one bundle at a time, without other files beside it.',
  },
};

/** Matched against a sentence's fixed opening, so that no id inside it can choose the wording. */
const MEANINGS: [RegExp, string][] = [
  [/^trusted transaction root keys/, 'You trust no root key yet, so no passport can pass.'],
  [/^trusted swarm witness keys/, 'You trust no witness key yet, so no delegation can pass.'],
  [/^pinned proof bundle/, 'A result is pinned for this bundle, but the bundle is not here.'],
  [/^unsupported proof bundle file/, 'This is a link or a special file, which is not followed.'],
  [
    /^proof-room\.artifact\.unreadable/,
    'The manifest lists a file that is not among those opened.',
  ],
  [/^proof-room\.signature\.payload-hash/, 'This is not the manifest that was signed.'],
  [
    /^proof-room\.signature\.verification/,
    'The signature does not fit the manifest and its signer.',
  ],
  [/^proof-room\.report\.mismatch/, 'The report in the export is not what verifying it gives.'],
  [/^proof-room\.claim\.unregistered/, 'The manifest makes a claim that nothing verified.'],
  [/^proof-room\.negative-case\.unexpected/, 'A case that the export says must fail has passed.'],
  [
    /^proof-room\.negative-case\.(observed-)?failure/,
    'A case fails, but not for its stated reason.',
  ],
  [/^proof bundle has no/, 'Every bundle starts from a passport, and none was found.'],
  [/^proof artifact not found/, 'The bundle lists a file that is not among those opened.'],
  [/^[\w -]+ signature invalid/, 'The signature does not fit this record and its stated signer.'],
  [/^swarm task graph cycle/, 'Following the delegations leads back to this task.'],
  [/^swarm task exceeds max depth/, 'This task lies deeper than the graph allows.'],
  [/^swarm task exceeds max fanout/, 'This task delegates to more tasks than the graph allows.'],
  [/^swarm task is revoked/, 'The revocation epoch names this task, so the whole bundle fails.'],
  [/^unsupported swarm route-plan egress/, 'This route does not keep to Chio’s one egress rule.'],
  [/^swarm route-plan [\w ]+ bridge mismatch/, 'This route leaves the bridge it was planned for.'],
  [/^swarm route-plan receipt is stale/, 'This task’s route plan has run out.'],
  [/^swarm join receipt parent set mismatch/, 'The join went ahead without the results it needs.'],
  [/^swarm budget allocations exceed/, 'The tasks were given more than the pool holds.'],
  [/^swarm continuation token is stale/, 'The token that lets this task run has run out.'],
  [/^swarm continuation nonce replay/, 'Two tokens share one nonce: a permission is used twice.'],
  [/^swarm witness (child|parent) scope/, 'A task’s scope is not the one that a witness signed.'],
  [/^swarm attenuation [\w :]+ not a subset/, 'This hop hands on more than its parent held.'],
  [/^missing swarm delegation witness/, 'No witness signed this delegation.'],
];

const RESAVES: Record<Resave, string> = {
  'byte-order-mark': 'a byte order mark was added',
  'line-ends': 'its line ends were changed',
  'final-newline': 'its final newline was changed',
  indentation: 'it was re-indented',
};

export function explain({ kind, sentence, resaved, artifact }: Refusal): Explanation {
  if (resaved) {
    const causes = resaved.map((resave) => RESAVES[resave]).join(' and ');
    return {
      headline: BY_KIND.altered.headline,
      meaning: `${artifact} was saved again after signing: ${causes}. Nothing else in it differs, but Chio digests exact bytes.`,
      advice: 'Get the bundle as an archive. In Git, mark its files -text in .gitattributes.',
    };
  }

  const meaning = MEANINGS.find(([opening]) => opening.test(unwrapped(sentence)))?.[1];
  return { ...BY_KIND[kind], ...(meaning && { meaning }) };
}

export const NOT_CHECKED: Record<Gap, string> = {
  'foreign-claims': 'Claims outside swarm authority, such as runtime or commerce claims.',
  disclosure: 'Its selective disclosure and transparency evidence.',
  'cumulative-binding': 'The root signatures on its cumulative approval budgets.',
  'no-swarm-claims': 'The whole swarm: its policy requires no swarm claim.',
  'first-run': 'Its first-run evidence, which is not part of a swarm.',
  'stored-report': 'That its stored report equals a fresh one: it covers more than the swarm.',
  'other-schemas': 'The fields of listed receipts, logs and other files that are not a swarm’s.',
  'receipt-signatures': 'The kernel’s signatures on its runtime receipts.',
  'negative-cases': 'Some of its negative cases, which need checks that are not made here.',
};

/** What even a verified bundle does not prove. */
const NOT_PROVEN = [
  'What the tasks did. Receipt ids and result digests are not followed to anything.',
  'That a route’s target is really outside the private network.',
  'That a nonce was not also used in another bundle.',
  'That nothing was revoked after this bundle’s own epoch.',
  'That the signers of tokens, routes, joins, the epoch and the terminal receipt are unrevoked.',
  'That capability digests link one witness chain to the next.',
  'That the graph’s root transaction is this passport.',
  'That a witness saw the pool’s total or currency. Only the passport covers them.',
];

export const PACKAGE_NOT_PROVEN =
  'The proof package’s own signatures and its BBS proof. Runtime parity compares only digests.';

const NOT_PROVEN_BY: Partial<Record<Check, string[]>> = {
  'runtime-parity': [PACKAGE_NOT_PROVEN],
  manifest: [
    'Anything about files that the manifest does not list, or lists as advisory or excluded.',
    'That the negative cases are the files that were exported. No digest covers them.',
  ],
};

export function notProven(checks: CheckResult[]): string[] {
  return [...checks.flatMap(({ check }) => NOT_PROVEN_BY[check] ?? []), ...NOT_PROVEN];
}

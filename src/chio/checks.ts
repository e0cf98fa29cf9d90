/** The checks, in the order they run. The first one to refuse ends the run. */
export const CHECKS = [
  'files',
  'manifest',
  'bundle-signature',
  'manifest-roots',
  'passport',
  'evidence',
  'artifacts',
  'witness-keys',
  'task-graph',
  'delegation',
  'routes',
  'joins',
  'budget',
  'revocation',
  'terminal',
  'continuations',
  'witness-chains',
  'claims',
  'runtime-parity',
  'stored-report',
  'manifest-claims',
  'receipt-coverage',
  'negative-cases',
  'listed-files',
  'display-report',
  'second-run',
] as const;

export type Check = (typeof CHECKS)[number];

/** The checks that only an export has: a bundle with a manifest. */
export const EXPORT_CHECKS: Check[] = [
  'manifest',
  'bundle-signature',
  'manifest-roots',
  ...CHECKS.slice(CHECKS.indexOf('stored-report')),
];

export interface CheckResult {
  check: Check;
  /** Not "passed": before a refusal, a clean check proves nothing. */
  outcome: 'no fault found' | 'partly checked' | 'failed' | 'not run';
}

export const CHECK_TITLES: Record<Check, string> = {
  files: 'Bundle files',
  manifest: 'Manifest',
  'bundle-signature': 'Manifest signature and its signer',
  'manifest-roots': 'Digests of the passport and report',
  passport: 'Passport and its signer',
  evidence: 'Evidence graph and policy',
  artifacts: 'Artifact digests',
  'witness-keys': 'Trusted witness keys',
  'task-graph': 'Task graph',
  delegation: 'Delegation evidence',
  routes: 'Route plans',
  joins: 'Join receipts',
  budget: 'Budget pool',
  revocation: 'Revocation epoch',
  terminal: 'Terminal receipts',
  continuations: 'Continuation tokens',
  'witness-chains': 'Witness chains',
  claims: 'Required claims',
  'runtime-parity': 'Runtime parity',
  'stored-report': 'Stored report',
  'manifest-claims': 'Manifest claims',
  'receipt-coverage': 'Receipt coverage',
  'negative-cases': 'Negative cases',
  'listed-files': 'Digests of all listed files',
  'display-report': 'Display report',
  'second-run': 'The bundle without its manifest',
};

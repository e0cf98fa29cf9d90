/** The checks, in the order they run. The first one to refuse ends the run. */
export const CHECKS = [
  'files',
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
] as const;

export type Check = (typeof CHECKS)[number];

export const CHECK_TITLES: Record<Check, string> = {
  files: 'Bundle files',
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
};

// The names that need an approval whatever the settings. The server and the SDK must agree on them.

export const PRODUCTION_ENVIRONMENTS: ReadonlySet<string> = new Set(['production', 'prod']);

export const PRODUCTION_ACTIONS: ReadonlySet<string> = new Set([
  'production.deploy',
  'deploy.production',
]);

/** The vendor's agent bridge runs these only with an approval from a ValkyrAI server. */
export const PROTECTED_ACTIONS: ReadonlySet<string> = new Set([
  'production.deploy',
  'merge',
  'outbound.send',
  'service.lifecycle.restart',
]);

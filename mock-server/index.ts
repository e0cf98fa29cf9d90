export {
  type Daemon,
  type DaemonOptions,
  type DaemonVersion,
  startDaemon,
} from './daemon/index.ts';
export type { RunScript } from './daemon/runs.ts';
export type { SessionScript } from './daemon/sessionScript.ts';
export { type Demo, type DemoOptions, startDemo } from './demo/index.ts';
export { type Account, RELEASE_OWNER, VIEWER } from './graymatter/accounts.ts';
export type { Party, SwarmEvent } from './graymatter/events/index.ts';
export * as events from './graymatter/events/index.ts';
export { type GrayMatter, type GrayMatterOptions, startGrayMatter } from './graymatter/index.ts';

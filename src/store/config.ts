import type { Config } from '../model/config.ts';
import { getConfig } from './connection.ts';
import { useViewMode } from './travel.ts';

export { SOURCE_IDS } from '../sources/config.ts';
export { getConfig };

/** The console's configuration. It does not change while the page is open. */
export function useConfig(): Config {
  return getConfig();
}

/** Whether every action must be left out: the console is read-only, or this tab shows the past. */
export function useReadOnly(): boolean {
  return useViewMode() === 'past' || getConfig().readOnly;
}

/** Why this person may not start, stop, release or merge through the daemon, or null if they may. */
export function whyNoControl(): string | null {
  return getConfig().server?.person.role === 'approver' ? 'Only an admin can do this.' : null;
}

/** Whether a server records the deploys that are asked for on a bus or over HTTP. */
export function keepsDeploys(): boolean {
  const { server, graymatter } = getConfig();
  return server !== undefined && graymatter?.log !== undefined;
}

export function hasDaemon(): boolean {
  return getConfig().swarmd !== undefined;
}

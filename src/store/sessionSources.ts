import type { SourceId } from '../model/item.ts';
import { getConfig } from './config.ts';
import { hasDaemon } from './daemon/connection.ts';

/** Hooks send their events to the built-in bus. */
export function sessionSources(): SourceId[] {
  const hasHooks = getConfig().graymatter?.profile === 'built-in';
  return [
    ...(hasDaemon() ? (['swarmd'] as const) : []),
    ...(hasHooks ? (['graymatter'] as const) : []),
  ];
}

import type { SourceId } from '../model/item.ts';
import { getConfig, hasDaemon } from './config.ts';

/** Hooks send their events to the built-in bus. */
export function sessionSources(): SourceId[] {
  const hasHooks = getConfig().graymatter?.profile === 'built-in';
  return [
    ...(hasDaemon() ? (['swarmd'] as const) : []),
    ...(hasHooks ? (['graymatter'] as const) : []),
  ];
}

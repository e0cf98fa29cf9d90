import type { Network, SourceContext } from '../../../model/source.ts';
import type { BusConfig } from '../config.ts';
import type { Input } from '../input.ts';
import type { BusReducer } from '../reducer.ts';

export type BusContext = SourceContext<Input, BusReducer>;

export function settingsOf({ config }: Pick<Network, 'config'>): BusConfig {
  if (config.graymatter === undefined) throw new Error('No GrayMatter backend is configured.');
  return config.graymatter;
}

/** A plain broker has topics and nothing else: no REST, and no handlers under `/app`. */
export function isBroker(network: Pick<Network, 'config'>): boolean {
  return settingsOf(network).profile === 'broker';
}

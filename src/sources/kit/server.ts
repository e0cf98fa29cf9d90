import type * as v from 'valibot';
import type { Config } from '../../model/config.ts';
import type { SourceId } from '../../model/item.ts';

/** What the server and the command know of a source. */
export interface ServerSource<Settings> {
  id: SourceId;
  /** Each sets the setting of the same name in camelCase. */
  flags: Flag[];
  /** A line for the terminal, or undefined if the settings name no backend. */
  summary(settings: Settings): string | undefined;
  /** Its key in the page's `config.json`. It must hold no credential. */
  pageConfig(settings: Settings): object | undefined;
  /** The REST API to forward, below `proxy/<id>`. */
  proxy?(settings: Settings, config: Config): ProxiedApi | undefined;
}

export type SettingsOf<Entries extends v.ObjectEntries> = Partial<
  v.InferOutput<v.ObjectSchema<Entries, undefined>>
>;

export interface Flag {
  /** As in the help: `--relay <ws url>`. */
  usage: string;
  help: string;
  repeatable?: boolean;
}

export interface ProxiedApi {
  url: string;
  routes: Route[];
  /** The sentence for a request that got no response. */
  unreachable(url: string, cause: string): string;
  /** Query parameters that make a read change something. A read-only console loses them. */
  writingParameters?: string[];
}

/** A backend route that the console uses. No other is forwarded. */
export interface Route {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  /**
   * A viewer may `read`. An approver may also `write`, and `answer`, which settles a decision. Only
   * an admin may `control`: start, stop, release or merge.
   */
  effect: 'read' | 'write' | 'answer' | 'control';
}

export const read = (path: string): Route => ({ method: 'GET', path, effect: 'read' });
export const write = (path: string): Route => ({ method: 'POST', path, effect: 'write' });
export const control = (path: string): Route => ({ method: 'POST', path, effect: 'control' });
export const remove = (path: string): Route => ({ method: 'DELETE', path, effect: 'control' });
export const answer = (path: string): Route => ({ method: 'POST', path, effect: 'answer' });

/** A POST that changes nothing. */
export const query = (path: string): Route => ({ method: 'POST', path, effect: 'read' });

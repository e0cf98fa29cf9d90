import type { RecordSource } from '../../src/decisions/decision.ts';
import type { Guardrails } from '../../src/model/config.ts';
import type { Database } from '../db/database.ts';
import { indexable } from '../db/text.ts';
import type { ServerSecret } from '../secret.ts';

/** A backend's name shares an index row with an id. */
const MAX_NAME_BYTES = 400;

export interface StoreDeps {
  database: Database;
  secret: ServerSecret;
  guardrails: Guardrails;
  /** People vote on such a bus under its names for them. */
  hasOutsideBus?: boolean;
  /** The console's clock, which may be held still. */
  now(): number;
  /** Servers with different backends may share a database. Each sees only the rows of its own. */
  backendNames: Partial<Record<RecordSource, string>>;
}

export function backendOf(source: RecordSource, { backendNames }: StoreDeps): string {
  return `${source} ${backendNames[source] ?? ''}`;
}

export function ownBackends(deps: StoreDeps): string[] {
  return [backendOf('graymatter', deps), backendOf('swarmd', deps)];
}

/** Times under a held clock belong with no others. */
export function backendName(name: string | undefined, heldAt: number | undefined): string {
  const short = indexable(name ?? '', MAX_NAME_BYTES);
  return heldAt === undefined ? short : `${short} at ${heldAt}`;
}

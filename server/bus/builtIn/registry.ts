import * as v from 'valibot';
import { idsOf } from '../../../src/decisions/actor.ts';
import { stringifyJson } from '../../../src/protocol/json.ts';
import { isAgent } from '../../../src/sources/graymatter/agents/agentState.ts';
import type { Sighting } from '../../../src/sources/graymatter/input.ts';
import { readBody } from '../../../src/sources/graymatter/link/frames.ts';
import type { Agent } from '../../access/caller.ts';
import { type BriefRow, storedInput } from '../log/entry.ts';
import type { EventLog } from '../log/log.ts';
import { refusalOf } from './admit.ts';
import type { BuiltInBus } from './builtInBus.ts';
import { PRESENCE_TOPIC } from './destinations.ts';

/* The SwarmOps registry. It is no table: it is what each instance's newest presence entries say. */

export const registrationSchema = v.object({
  instanceId: v.pipe(v.string(), v.trim(), v.nonEmpty('Expected some text'), v.maxLength(512)),
  /** An object, or JSON text. */
  metadata: v.optional(v.unknown()),
});

export interface Instance {
  instanceId: string;
  status: string;
  lastSeen: string;
  metadata: Record<string, unknown>;
}

/** Registers an instance or, with the status `offline`, unregisters it. Returns the time. */
export async function register(
  { log, ownership, deps }: BuiltInBus,
  agent: Agent,
  { instanceId, metadata }: v.InferOutput<typeof registrationSchema>,
  status = 'online',
): Promise<string> {
  const at = deps.now();
  const lastSeen = new Date(at).toISOString();
  const { input, refused } = readBody(
    stringifyJson({ agents: [{ instanceId, status, lastSeen, metadata }] }),
    at,
  );

  if (input?.kind !== 'roster') throw refusalOf(refused ?? 'unknown-shape');
  await ownership.claim(
    agent,
    input.agents.flatMap(({ party }) => idsOf(party)),
  );

  const body = JSON.stringify({ agents: input.agents.map(instanceOf) });
  await log.append([{ input, body, topic: PRESENCE_TOPIC, at, token: agent.name }]);

  return lastSeen;
}

export async function listInstances({ reader }: EventLog): Promise<Instance[]> {
  const instances = new Map<string, Instance>();

  for await (const rows of reader.slotted(0, Number.MAX_SAFE_INTEGER - 1)) {
    for (const sighting of rows.flatMap(sightingsIn)) {
      const now = instanceOf(sighting);
      const metadata = { ...instances.get(now.instanceId)?.metadata, ...now.metadata };

      if (now.status === 'offline') instances.delete(now.instanceId);
      else instances.set(now.instanceId, { ...now, metadata });
    }

    await new Promise(setImmediate);
  }

  return [...instances.values()];
}

function sightingsIn(row: BriefRow): Sighting[] {
  const input = row.audience === null ? storedInput(row) : undefined;

  if (input?.kind === 'roster') return input.agents;
  if (input?.kind !== 'event' || !isAgent(input.source)) return [];

  const traits = input.type === 'presence.left' ? { status: 'offline' } : (input.traits ?? {});
  return [{ party: input.source, at: row.at, traits }];
}

function instanceOf({ party, at, traits }: Sighting): Instance {
  const { status = 'online', recordId: agentRecordId, machine: machineId, ...others } = traits;
  const stated = { ...others, agentRecordId, machineId, agentId: party.agentId, name: party.name };

  return {
    instanceId: party.key,
    status,
    lastSeen: new Date(at ?? 0).toISOString(),
    metadata: Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined)),
  };
}

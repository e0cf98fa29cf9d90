import * as v from 'valibot';
import type { Api } from '../api.ts';
import { Publisher } from './publisher.ts';
import { untilRollCall } from './rollCall.ts';

export interface Member {
  agentId: string;
  instanceId: string;
  capabilities: string[];
  agentType?: string;
  displayName?: string;
}

export interface Presence {
  agentRecordId: string;
  publisher: Publisher;
  leave(): Promise<void>;
}

const HEARTBEAT_MS = 30_000;
const LEAVE_WITHIN_MS = 3000;

const recordSchema = v.object({ id: v.string(), name: v.nullish(v.string()) });

/** The registration sequence of SWARM v0.1 §5: the record, the instance, the event, heartbeats. */
export async function join(
  api: Api,
  member: Member,
  onError: (error: unknown) => void,
): Promise<Presence> {
  const { agentId, instanceId, capabilities } = member;
  const agentRecordId = await recordIdOf(api, agentId);
  const source = { agentType: 'agent', displayName: agentId, ...member, agentRecordId };
  const publisher = new Publisher(api, source);

  await api.call({
    method: 'POST',
    path: 'v1/swarm-ops/register',
    body: { instanceId, metadata: JSON.stringify(source) },
    reply: v.unknown(),
  });

  const announce = (verb: string, status = 'online'): Promise<void> =>
    publisher.publish({
      type: `presence.${verb}`,
      correlationId: `presence-${instanceId}`,
      payload: { action: verb, data: { agentRecordId, status, capabilities } },
    });

  await announce('registered');

  const leaving = new AbortController();

  /** During an outage one heartbeat waits, and no more pile up behind it. */
  async function beat({ signal }: AbortController): Promise<void> {
    while (!signal.aborted) {
      await untilRollCall(api, HEARTBEAT_MS, signal);
      if (!signal.aborted) await announce('heartbeat').catch(onError);
    }
  }

  void beat(leaving);

  return {
    agentRecordId,
    publisher,

    async leave() {
      leaving.abort();
      const giveUp = setTimeout(() => publisher.stop(), LEAVE_WITHIN_MS);

      // If this is lost, the agent reads stale once its heartbeats are missed.
      await announce('left', 'offline').catch(() => {});

      clearTimeout(giveUp);
      publisher.stop();
    },
  };
}

async function recordIdOf(api: Api, name: string): Promise<string> {
  const query = new URLSearchParams({ example: JSON.stringify({ name }) });
  const found = await api.call({
    method: 'GET',
    path: `v1/Agent?${query}`,
    reply: v.array(recordSchema),
  });

  const record =
    found.find((each) => each.name === name) ??
    (await api.call({ method: 'POST', path: 'v1/Agent', body: { name }, reply: recordSchema }));

  return record.id;
}

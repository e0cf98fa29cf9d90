import * as v from 'valibot';
import { JsonObject, read } from '../support/json.ts';
import type { SendHandler } from './broker.ts';
import { wrapped } from './events/legacy.ts';
import type { Server } from './server.ts';

const Control = v.object({
  id: v.string(),
  from: v.object({ instanceId: v.string() }),
  payload: v.object({ action: v.string(), data: v.optional(JsonObject, {}) }),
});

/** What the server does with the messages that clients send it. */
export function appHandlers({ broker, swarmOps, settings }: Server): SendHandler {
  function relay(topic: string, body: string): void {
    if (settings.relayAgentTraffic) broker.publish(topic, body);
  }

  function control(message: unknown, answer: (body: string) => void): void {
    const request = read(Control, message);
    if (!request) return;

    const { instanceId } = request.from;
    const { action, data } = request.payload;

    if (action === 'unregister') swarmOps.instances.delete(instanceId);
    if (action !== 'register') return;

    swarmOps.register(instanceId, { status: 'healthy', metadata: data.announcement ?? data });
    const payload = { ackId: request.id, status: 'ok', data: { status: 'registered', instanceId } };
    answer(JSON.stringify(wrapped({ topic: 'ack', payload })));
  }

  return ({ destination, headers, body, message }, answer) => {
    swarmOps.markSeen(headers['X-Agent-Instance-Id'] ?? '');

    switch (destination) {
      case '/app/chat':
        if (settings.echo) broker.publish('/topic/messages', body);
        break;
      case '/app/swarm/control':
        control(message, answer);
        relay('/topic/agents', body);
        break;
      case '/app/command':
        swarmOps.recordReply(message);
        relay('/topic/statuses', body);
        break;
    }
  };
}

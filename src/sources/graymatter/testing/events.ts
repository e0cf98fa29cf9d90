import { NOON } from './reducing.ts';

let count = 0;

export const time = (seconds) => new Date(NOON + seconds * 1000).toISOString();

export const agent = (agentId, more = {}) => ({ agentId, instanceId: `${agentId}-01`, ...more });
export const person = (agentId) => ({ agentId, agentType: 'human' });

/** A v0.1 event, `seconds` after noon. */
export function event(type, seconds, { data = {}, metadata, action, ...more } = {}) {
  count += 1;

  return {
    protocol: 'graymatter.swarm',
    version: '0.1',
    eventId: `event-${String(count).padStart(8, '0')}`,
    type: `swarm.${type}`,
    timestamp: time(seconds),
    source: agent('shipper'),
    correlationId: 'thread',
    payload: { action, data, metadata },
    ...more,
  };
}

export function deploy(seconds, { environment = 'qa', data, ...more } = {}) {
  return event('deploy.requested', seconds, {
    source: agent('codex'),
    target: agent('shipper'),
    workspace: { repo: 'shop', branch: 'main', environment },
    data: { target: 'shop.example.com', commit: '4be1f0c', command: './deploy.sh', ...data },
    ...more,
  });
}

export function approval(request, seconds, more = {}) {
  return event('deploy.approved', seconds, {
    source: person('owner'),
    correlationId: request.correlationId,
    parentEventId: request.eventId,
    security: { rbac: ['ROLE_ADMIN'], productionAllowed: true },
    ...more,
  });
}

export function denial(request, seconds, more = {}) {
  return event('deploy.denied', seconds, {
    source: person('on-call'),
    correlationId: request.correlationId,
    parentEventId: request.eventId,
    data: { reason: 'Frozen' },
    ...more,
  });
}

export function legacy(type, seconds, { action = 'run', data, metadata, ...more } = {}) {
  count += 1;

  return {
    id: `legacy-${count}`,
    type,
    from: { instanceId: 'bridge', type: 'agent' },
    timestamp: time(seconds),
    payload: { action, data, metadata },
    ...more,
  };
}

export const wrapped = (inner, more = {}) => ({
  type: 'broadcast',
  payload: JSON.stringify(inner),
  ...more,
});

export const reply = (commandId, status, more = {}) => ({
  type: status === 'rejected' || status === 'failed' ? 'NACK' : 'ACK',
  commandId,
  instanceId: 'bridge',
  status,
  ...more,
});

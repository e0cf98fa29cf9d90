import type { FastifyInstance } from 'fastify';
import * as v from 'valibot';
import { asAgent } from '../../access/caller.ts';
import { parseInput, wholeNumber } from '../../parseInput.ts';
import { type Stored, storedEvent } from '../log/entry.ts';
import type { EventLog } from '../log/log.ts';
import { PRESENCE_TOPIC } from './destinations.ts';

const MAX_WAIT_SECONDS = 60;

const querySchema = v.object({ wait: v.optional(wholeNumber, '0') });

/**
 * Holds each call until a person calls the roll. An agent could learn that from the presence topic,
 * but would then be sent every other agent's heartbeats.
 */
export function addRollCallRoute(app: FastifyInstance, base: string, log: EventLog): void {
  const waiting = new Set<(called: boolean) => void>();

  log.tail.follow([PRESENCE_TOPIC], (rows) => {
    if (rows.some(isRollCall)) for (const end of waiting) end(true);
  });

  app.get(`${base}v1/roll-call`, { config: { forAgents: true } }, ({ caller, query }, reply) => {
    asAgent(caller);

    const { wait } = parseInput(querySchema, query);

    return new Promise((resolve) => {
      const timer = setTimeout(() => end(false), Math.min(wait, MAX_WAIT_SECONDS) * 1000);

      function end(called: boolean): void {
        clearTimeout(timer);
        waiting.delete(end);
        resolve({ called });
      }

      waiting.add(end);
      reply.raw.once('close', () => end(false));
    });
  });
}

function isRollCall(row: Stored): boolean {
  return row.token === null && storedEvent(row)?.type === 'presence.rollcall';
}

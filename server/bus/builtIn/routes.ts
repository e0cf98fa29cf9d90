import { isUtf8 } from 'node:buffer';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { parseJson, stringifyJson } from '../../../src/protocol/json.ts';
import { readBody } from '../../../src/sources/graymatter/link/frames.ts';
import { asAgent } from '../../access/caller.ts';
import { ApiError } from '../../apiError.ts';
import { parseBody } from '../../parseInput.ts';
import type { Incoming } from '../log/entry.ts';
import { graphJson } from '../stomp/topicSubscription.ts';
import { refusalOf } from './admit.ts';
import type { BuiltInBus } from './builtInBus.ts';
import { commandSchema, commandStatus, sendCommand } from './commands.ts';
import { addDirectoryRoutes } from './directory.ts';
import { listInstances, register, registrationSchema } from './registry.ts';
import { addRollCallRoute } from './rollCall.ts';

const MAX_EVENTS_AT_ONCE = 1000;

const FOR_AGENTS = { config: { forAgents: true } };

/** The built-in bus over HTTP: events, the Agent Directory and SwarmOps. */
export function addBuiltInRoutes(app: FastifyInstance, base: string, bus: BuiltInBus): void {
  const ops = `${base}v1/swarm-ops`;

  addDirectoryRoutes(app, base, bus);
  addRollCallRoute(app, base, bus.log);

  app.post(`${base}v1/events`, FOR_AGENTS, async ({ caller, body }, reply) => {
    const agent = asAgent(caller);
    const { bodies, isList } = eventsIn(body);
    const entries: Incoming[] = [];

    for (const [index, each] of bodies.entries()) {
      try {
        entries.push(...(await bus.intake.admit(agent, readBody(each, bus.deps.now()))));
      } catch (error) {
        if (!isList || !(error instanceof ApiError)) throw error;
        throw new ApiError(error.status, `Nothing was stored. Event ${index}: ${error.message}`);
      }
    }

    await bus.log.append(entries);
    return reply.code(202).send({ accepted: bodies.length });
  });

  for (const route of [`${ops}/register`, `${base}v1/swarm/agents`]) {
    app.post(route, FOR_AGENTS, async ({ caller, body }) => {
      const registration = parseBody(registrationSchema, body);
      const lastSeen = await register(bus, asAgent(caller), registration);

      return { status: 'registered', ...registration, lastSeen };
    });
  }

  app.post(`${ops}/unregister`, FOR_AGENTS, async ({ caller, body }) => {
    const { instanceId } = parseBody(registrationSchema, body);

    await register(bus, asAgent(caller), { instanceId }, 'offline');
    return { status: 'unregistered', instanceId };
  });

  app.get(`${ops}/agents`, FOR_AGENTS, () => listInstances(bus.log));

  app.get(`${base}v1/swarm/agents/snapshot`, FOR_AGENTS, async () => {
    const entries = (await listInstances(bus.log)).map(({ instanceId, metadata, ...presence }) => [
      instanceId,
      { ...metadata, ...presence },
    ]);

    return { registry: Object.fromEntries(entries) };
  });

  app.get(`${ops}/graph`, FOR_AGENTS, async (_request, reply) => {
    await bus.graph.publish();
    return reply.type('application/json').send(graphJson(await bus.graph.current()));
  });

  app.post(`${ops}/command`, FOR_AGENTS, ({ caller, body }) =>
    sendCommand(bus, caller, parseBody(commandSchema, body)),
  );

  app.get(
    `${ops}/commands/:id/status`,
    FOR_AGENTS,
    ({ caller, params }: FastifyRequest<{ Params: { id: string } }>) =>
      commandStatus(bus, caller, params.id),
  );
}

/** One event is passed on as it came. Those in a list are written afresh, with every digit kept. */
function eventsIn(body: unknown): { bodies: string[]; isList: boolean } {
  const bytes = body instanceof Uint8Array ? body : new Uint8Array();
  if (!isUtf8(bytes)) throw refusalOf('bad-encoding');

  const json = new TextDecoder().decode(bytes);
  if (!json.trimStart().startsWith('[')) return { bodies: [json], isList: false };

  try {
    const list = parseJson(json);
    if (!Array.isArray(list)) throw refusalOf('bad-json');
    if (list.length > MAX_EVENTS_AT_ONCE)
      throw new ApiError(413, `Send up to ${MAX_EVENTS_AT_ONCE} events at once.`);

    return { bodies: list.map((event) => stringifyJson(event)), isList: true };
  } catch (error) {
    throw error instanceof RangeError ? refusalOf('too-deep') : error;
  }
}

import { isUtf8 } from 'node:buffer';
import type { FastifyInstance } from 'fastify';
import { MAX_BODY_BYTES, newRequestSchema, outcomeSchema } from '../../src/protocol/httpRequest.ts';
import { parseJson } from '../../src/protocol/json.ts';
import { asAgent } from '../access/caller.ts';
import { READ_ONLY } from '../access/httpError.ts';
import type { AccessPolicy } from '../access/policy.ts';
import { ApiError } from '../apiError.ts';
import { BuiltInBus } from '../bus/builtIn/builtInBus.ts';
import type { EventBus } from '../bus/eventBus.ts';
import type { RequestStore } from '../decisions/store.ts';
import { viewOf } from '../decisions/view.ts';
import { parseBody, parseInput } from '../parseInput.ts';
import { addStandingRoutes } from '../standing/routes.ts';
import { reportOutcome } from './claims.ts';
import { describeApi } from './openApi.ts';
import type { AgentRequests } from './requests.ts';

export interface AgentRouteDeps {
  policy: AccessPolicy;
  bus: EventBus | undefined;
  store: RequestStore;
  agentRequests: AgentRequests;
  consoleUrl(): string;
}

/** Pages show these requests beside the bus's, so with no bus nobody would see one. */
const NO_BUS = 'This server takes no requests from agents. Start it with --bus.';

type ById = { Params: { id: string } };

/** The routes by which an agent asks. It reads the answer through `decisions/routes.ts`. */
export function addAgentRoutes(app: FastifyInstance, deps: AgentRouteDeps): void {
  const { policy, bus, store, agentRequests, consoleUrl } = deps;
  const { base } = policy;
  const ownership = bus instanceof BuiltInBus ? bus.ownership : undefined;
  const options = { config: { forAgents: true }, bodyLimit: MAX_BODY_BYTES };

  app.post(`${base}v1/requests`, options, async ({ caller, body }, reply) => {
    const agent = asAgent(caller);
    if (policy.readOnly) throw new ApiError(READ_ONLY.status, READ_ONLY.error);
    if (bus === undefined) throw new ApiError(403, NO_BUS);

    const request = parseInput(newRequestSchema, exactJson(body));
    const { record, isNew, salt } = await agentRequests.ask(request, agent);

    return reply.code(isNew ? 201 : 200).send({ ...viewOf(record, consoleUrl()), salt });
  });

  app.delete<ById>(`${base}v1/requests/:id`, options, async ({ caller, params }) =>
    viewOf(await agentRequests.withdraw(params.id, asAgent(caller)), consoleUrl()),
  );

  app.post<ById>(`${base}v1/requests/:id/outcome`, options, async ({ caller, params, body }) => {
    const agent = asAgent(caller);
    const outcome = parseBody(outcomeSchema, body);
    const record = await reportOutcome({ store, ownership }, params.id, agent, outcome);

    return viewOf(record, consoleUrl());
  });

  addStandingRoutes(app, base, agentRequests.standing);

  app.get(`${base}v1/openapi.json`, { config: { isPublic: true } }, async () => describeApi(base));
}

/** What is approved must be what was sent, to the last digit and letter. */
function exactJson(body: unknown): unknown {
  const bytes = body instanceof Uint8Array ? body : new Uint8Array();
  if (!isUtf8(bytes)) throw new ApiError(400, 'The body is not UTF-8.');

  const json = parseJson(new TextDecoder().decode(bytes));
  if (json === undefined) throw new ApiError(400, 'The body is not valid JSON.');

  return json;
}

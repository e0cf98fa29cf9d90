import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { type ById, bodyOf, queryOf } from '../support/backend.ts';
import { OptionalText } from '../support/json.ts';
import type { RouteError } from '../support/refusal.ts';
import { accountWith, RELEASE_OWNER } from './accounts.ts';
import { springError } from './errors.ts';
import type { Server } from './server.ts';

const LOGIN_ROUTE = '/v1/auth/login';

const InstanceId = v.pipe(v.string(), v.regex(/^[A-Za-z0-9._:-]{1,160}$/));
const Login = v.object({ username: v.string(), password: v.string() });
const Registration = v.object({ instanceId: InstanceId, metadata: OptionalText });
const Answer = v.object({ actionDigest: v.string(), comment: OptionalText });
const RecordFields = v.partial(
  v.object({ name: v.string(), heartbeatEnabled: v.boolean(), trashed: v.boolean() }),
);
const CommandRequest = v.object({
  targetInstanceId: InstanceId,
  message: v.looseObject({ payload: v.looseObject({ action: v.string() }) }),
});

const invalidBody = (): RouteError => springError(400, 'Invalid request body');

export function installRest(app: FastifyInstance, server: Server): void {
  signInRoutes(app, server);
  directoryRoutes(app, server);
  swarmOpsRoutes(app, server);
  approvalRoutes(app, server);
}

function signInRoutes(app: FastifyInstance, { settings, tokens }: Server): void {
  app.addHook('preHandler', async (request) => {
    if (settings.plainBroker) throw springError(404);
    if (request.routeOptions.url === LOGIN_ROUTE) return;

    const { authorization } = request.headers;
    if (authorization === undefined && !settings.requireSignIn) return;

    const account = tokens.holderOf(authorization ?? '');
    if (!account) throw springError(401, 'Full authentication is required');
    if (request.method !== 'GET' && !account.roles.includes('ROLE_ADMIN')) {
      throw springError(403, 'Access denied');
    }
  });

  app.post(LOGIN_ROUTE, async (request) => {
    const { username, password } = bodyOf(request, Login, invalidBody());
    const account = accountWith(username, password);
    if (!account) throw springError(401, 'Bad credentials');

    const authenticatedPrincipal = { id: account.id, username };
    return { token: tokens.issue(account), username, authenticatedPrincipal };
  });
}

function directoryRoutes(app: FastifyInstance, { directory, settings }: Server): void {
  app.get('/v1/Agent', async (request) => {
    const query = queryOf(request);
    const size = Math.min(Number(query.get('size') ?? 20), settings.pageCap);
    const start = Number(query.get('page')) * size;
    return directory.all().slice(start, start + size);
  });

  app.post('/v1/Agent', async (request, reply) =>
    reply.code(201).send(directory.add(bodyOf(request, RecordFields, invalidBody()))),
  );
}

function swarmOpsRoutes(app: FastifyInstance, { swarmOps }: Server): void {
  app.get('/v1/swarm-ops/agents', async () => [...swarmOps.instances.values()]);
  app.get('/v1/swarm/agents/snapshot', async () => swarmOps.snapshot());
  app.get('/v1/swarm-ops/graph', async () => swarmOps.graph());

  app.post('/v1/swarm-ops/register', async (request) => {
    const { instanceId, metadata = '{}' } = bodyOf(request, Registration, invalidBody());
    return { ...swarmOps.register(instanceId, { metadata }), status: 'registered' };
  });

  app.post('/v1/swarm-ops/command', async (request) => {
    const { targetInstanceId, message } = bodyOf(request, CommandRequest, invalidBody());
    return swarmOps.dispatch(targetInstanceId, message.payload.action, message);
  });

  app.get<ById>('/v1/swarm-ops/commands/:id/status', async ({ params }) =>
    swarmOps.statusOf(params.id),
  );

  app.get('/v1/tenant-schemas/preflight/graymatter_status', async () => ({
    schemaName: 'tenant_demo',
    isolationMode: 'schema',
  }));
}

function approvalRoutes(app: FastifyInstance, { approvals, settings }: Server): void {
  function requireListing(): void {
    if (!settings.approvalListing) throw springError(404);
  }

  function resolve(request: FastifyRequest<ById>, status: 'APPROVED' | 'REJECTED'): object {
    if (!request.headers.authorization)
      throw springError(401, 'An approval needs a signed-in user');

    const { actionDigest, comment } = bodyOf(request, Answer, invalidBody());
    const resolution = { id: request.params.id, status, by: RELEASE_OWNER.id, comment };
    return approvals.resolve(resolution, actionDigest);
  }

  app.get('/v1/vaiworkflow/approvals', async () => {
    requireListing();
    return approvals.all().filter((approval) => approval.status === 'REQUESTED');
  });

  app.get<ById>('/v1/vaiworkflow/approvals/:id', async ({ params }) => approvals.review(params.id));

  app.post<ById>('/v1/vaiworkflow/approvals/:id/approve', async (request) =>
    resolve(request, 'APPROVED'),
  );

  app.post<ById>('/v1/vaiworkflow/approvals/:id/reject', async (request) => {
    requireListing();
    return resolve(request, 'REJECTED');
  });
}

import { type FastifyInstance, fastify } from 'fastify';
import type { Config } from '../src/model/config.ts';
import type { SourceId } from '../src/model/item.ts';
import { publicJwk, RECEIPT_ALGORITHM } from '../src/protocol/receipt.ts';
import { asPerson } from './access/caller.ts';
import { guardRequests } from './access/guard.ts';
import type { AccessPolicy } from './access/policy.ts';
import { addTokenRoutes } from './agents/routes.ts';
import type { AgentTokens } from './agents/tokens.ts';
import type { AgentRequests } from './api/requests.ts';
import { addAgentRoutes } from './api/routes.ts';
import type { AuditTrail } from './audit/trail.ts';
import type { Backends } from './backends.ts';
import { BuiltInBus } from './bus/builtIn/builtInBus.ts';
import { addBuiltInRoutes } from './bus/builtIn/routes.ts';
import type { EventBus } from './bus/eventBus.ts';
import { addLogRoutes } from './bus/routes.ts';
import { addSearchRoutes } from './bus/search/routes.ts';
import { swarmEndpoint } from './bus/stomp/endpoint.ts';
import { addCommandRoute } from './commands/routes.ts';
import { addDecisionRoutes } from './decisions/routes.ts';
import type { DecisionService } from './decisions/service.ts';
import type { RequestStore } from './decisions/store.ts';
import type { FirstRun } from './demo/firstRun.ts';
import { passPeopleToDemo, withDemoLog } from './demo/routes.ts';
import { addDeployRoutes } from './deploys/routes.ts';
import type { ProxyAnswers } from './held/open.ts';
import { type Call, finishChangesOnClose, reportCalls } from './ops/calls.ts';
import { addOpsRoutes } from './ops/routes.ts';
import { withListening } from './page/config.ts';
import { servePage } from './page/routes.ts';
import { pageSettings } from './page/settings.ts';
import type { PeopleChanges } from './people/changes.ts';
import { addPeopleRoutes } from './people/routes.ts';
import { graymatterHooks } from './proxy/graymatter.ts';
import { type ProxyHooks, proxyHttp } from './proxy/http.ts';
import { stompProxy } from './proxy/stomp.ts';
import { swarmdHooks } from './proxy/swarmd.ts';
import type { Push } from './push/push.ts';
import { addReaderRoutes } from './readers/routes.ts';
import { addSocketRoutes } from './socketRoutes.ts';
import { SOURCES } from './sources.ts';
import { addTrendRoutes } from './trends/routes.ts';

export interface AppParts {
  policy: AccessPolicy;
  backends: Backends;
  config: Config;
  store: RequestStore;
  service: DecisionService;
  tokens: AgentTokens;
  peopleChanges: PeopleChanges;
  audit: AuditTrail;
  push: Push;
  agentRequests: AgentRequests;
  /** The address for links, with no access key. It is known once the server listens. */
  consoleUrl(): string;
  bus: EventBus | undefined;
  firstRun: FirstRun;
  pageFolder: string;
  proxyAnswers: ProxyAnswers;
  logCall: ((call: Call) => void) | undefined;
}

/** Far above a prompt or a command, the longest things that a person sends. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** Ids are the backends' own, and the router's default of 100 characters would cut some off. */
const MAX_PARAMETER_LENGTH = 2048;

/** Every route of the server. */
export async function createApp(parts: AppParts): Promise<FastifyInstance> {
  const { policy, backends, config, bus } = parts;
  const { base } = policy;

  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    // Event streams never go idle, and would keep the server from stopping.
    forceCloseConnections: true,
  });

  // Bodies are for the backends, and go to them byte for byte.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  passPeopleToDemo(app, base, parts.firstRun);
  await guardRequests(app, policy, parts.tokens);
  finishChangesOnClose(app);
  if (parts.logCall) reportCalls(app, parts.logCall);

  const settings = await pageSettings(() => withListening(config, bus), parts.pageFolder);

  app.get(`${base}config.json`, async ({ caller }) => settings.configFor(asPerson(caller)));

  app.get(`${base}.well-known/jwks.json`, { config: { isPublic: true } }, async () => {
    const { publicKey } = parts.store.deps.secret;
    return {
      keys: [{ ...publicJwk(publicKey), kid: publicKey, alg: RECEIPT_ALGORITHM, use: 'sig' }],
    };
  });

  addTokenRoutes(app, base, parts.tokens, config);
  addOpsRoutes(app, base, parts);
  addPeopleRoutes(app, parts);
  parts.push.addRoutes(app, base, bus);
  addAgentRoutes(app, parts);

  for (const add of [addDecisionRoutes, addDeployRoutes, addTrendRoutes, addReaderRoutes]) {
    add(app, { ...parts, base, settings: settings.nameFor });
  }

  if (bus) addLogRoutes(app, base, bus);
  if (bus) addSearchRoutes(app, base, bus, parts.store.deps);
  if (bus instanceof BuiltInBus) addBuiltInRoutes(app, base, bus);
  if (bus) addCommandRoute(app, base, { ...parts, bus, restUrl: backends.bus?.restUrl });

  const swarm =
    bus && swarmEndpoint({ policy, bus, tokens: parts.tokens, now: parts.store.deps.now });

  addSocketRoutes(app, policy, [
    swarm && withDemoLog(swarm, parts.firstRun, config),
    backends.bus?.stomp && stompProxy(policy, backends.bus.stomp),
  ]);

  const hooks: Partial<Record<SourceId, ProxyHooks>> = {
    graymatter: bus && graymatterHooks(bus, parts.store.deps),
    swarmd: backends.swarmd && swarmdHooks(backends.swarmd.daemon),
  };

  for (const source of SOURCES) {
    const api = source.proxy?.(backends.settings, config);
    const answer = parts.proxyAnswers[source.id];

    const audit = (by: string, details: object): Promise<void> =>
      parts.audit.note({ type: `${source.id}-action`, by, details });

    if (api)
      proxyHttp(app, `${base}proxy/${source.id}`, { ...api, ...hooks[source.id], answer, audit });
  }

  await servePage(app, parts.pageFolder, base);
  return app;
}

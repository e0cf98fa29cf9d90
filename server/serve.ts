import type { Server as HttpServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import type { FastifyInstance } from 'fastify';
import type { AccessKey } from '../src/model/people.ts';
import { type AccessKeys, createKeys, loadKeys } from './access/keys.ts';
import type { AccessPolicy } from './access/policy.ts';
import { hostForUrl, isLoopback } from './address.ts';
import { announceLocally } from './agents/localServer.ts';
import { AgentTokens } from './agents/tokens.ts';
import { httpBackend } from './api/backend.ts';
import { AgentRequests } from './api/requests.ts';
import { ApiError } from './apiError.ts';
import { createApp } from './app.ts';
import { openAudit } from './audit/open.ts';
import { type Backends, chooseBackends, type Demo } from './backends.ts';
import { openBus, startListening } from './bus/open.ts';
import { accessKeysOf, type Storage } from './db/storage.ts';
import type { RequestBackends } from './decisions/backend.ts';
import { openStore } from './decisions/open.ts';
import { proofChecker } from './decisions/proof.ts';
import { DecisionService } from './decisions/service.ts';
import type { RequestStore } from './decisions/store.ts';
import { connectHelp } from './demo/connectHelp.ts';
import { FirstRun } from './demo/firstRun.ts';
import type { Environment } from './environment.ts';
import { openHeldRequests } from './held/open.ts';
import { openNotifications } from './notify/notifications.ts';
import { OutboxSender } from './notify/sender.ts';
import type { Call } from './ops/calls.ts';
import { pageConfig } from './page/config.ts';
import { Parts } from './parts.ts';
import { noteConsoleUrl } from './people/installation.ts';
import { openPeople } from './people/open.ts';
import { isKeyOn } from './people/people.ts';
import { Push } from './push/push.ts';
import type { Options } from './settings/options.ts';
import { importOldFiles } from './upgrade/upgrade.ts';
import { errorCode, errorMessage, UserError } from './userError.ts';

export interface ServerDeps {
  env: Environment;
  /** Takes each line meant for the terminal. */
  log(line: string): void;
  /** Takes each HTTP call once it has been answered. */
  logCall?: ((call: Call) => void) | undefined;
  startDemo(): Promise<Demo>;
  /** The built page. By default, the one that ships with the command. */
  pageFolder?: string;
  /** Set for the demo of a first run, which lets in whomever the real server does. */
  realPolicy?: AccessPolicy;
}

export interface Server {
  /** Where users find the console, with the access key if one is needed. */
  url: string;
  readOnlyUrl: string | undefined;
  /** The console's base at the address that is bound, with no key. */
  localUrl: string;
  http: HttpServer;
  backends: Backends;
  store: RequestStore;
  close(): Promise<void>;
}

/** The same from server/ and from the bundle in lib/. */
const PAGE_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../dist/', import.meta.url));

const FIRST_RUN =
  'No source given and no local Swarm daemon found: playing the demo until an agent connects.';

export async function serve(options: Options, deps: ServerDeps): Promise<Server> {
  const parts = new Parts();

  try {
    return await start(options, deps, parts);
  } catch (error) {
    await parts.close();
    throw error instanceof ApiError ? new UserError(`Cannot start. ${error.message}`, 1) : error;
  }
}

async function start(options: Options, deps: ServerDeps, parts: Parts): Promise<Server> {
  const { env, log, realPolicy, pageFolder = PAGE_FOLDER } = deps;
  const { host, base, publicUrl, readOnly = false } = options;

  const backends = await chooseBackends(options, env, deps.startDemo);
  if (backends.demo) parts.add(backends.demo);

  const connect = { ...connectHelp(options, env, pageFolder), isFirstRun: Boolean(realPolicy) };
  const config = pageConfig(options, backends, connect);
  const store = await openStore(options, backends, config, env, parts);
  const keys = await keysFor(options, backends, store.deps);

  await importOldFiles(options.dataDir, backends, store.deps, log);
  const audit = await openAudit(store, parts);
  const push = new Push(store, keys, options.pushOrigins);

  const notifyUrl = backends.demo ? undefined : options.notifyUrl;
  const startNotifying = await openNotifications(store, { ...options, notifyUrl }, deps, parts);

  const { peopleChanges, sessions } = await openPeople(store, keys, log, parts);

  const tokens = new AgentTokens(store.deps.database, store.deps.secret);
  parts.repeat(1000, () => tokens.announceRemovals());

  const agentRequests = new AgentRequests(store);
  parts.repeat(1000, () => agentRequests.sweep());

  const bus = await openBus({ options, backends, config, store, env }, parts);

  const requestBackends: RequestBackends = { bus: bus?.requests };
  requestBackends.http = httpBackend(requestBackends, config.guardrails);
  const service = new DecisionService(store, requestBackends, proofChecker(config, store.deps.now));

  const proxyAnswers = openHeldRequests(
    {
      backends,
      config,
      env,
      store,
      service,
      requestBackends,
      busVoter: bus?.voter.bind(bus),
    },
    parts,
  );

  const policy = realPolicy ?? { host, base, publicUrl, readOnly, keys, sessions };
  const firstRun = new FirstRun(store.deps.database, tokens, log);

  if (backends.isUnconfigured) await firstRun.play(() => serveDemo(options, deps, policy), parts);

  let consoleUrl = '';

  const app = await createApp({
    policy,
    peopleChanges,
    audit,
    push,
    backends,
    config,
    store,
    service,
    tokens,
    agentRequests,
    consoleUrl: () => consoleUrl,
    bus,
    firstRun,
    pageFolder,
    proxyAnswers,
    logCall: deps.logCall,
  });

  const port = await listen(parts.add(app), options);
  const localUrl = `http://${hostForUrl(host)}:${port}${base}`;
  consoleUrl = publicUrl ? new URL(base, publicUrl).href : localUrl;
  startNotifying(consoleUrl);
  parts.add(new OutboxSender(store, push.recipient(consoleUrl), log));
  await noteConsoleUrl(store.deps.database, consoleUrl);

  for (const line of backends.summary) log(line);
  if (firstRun.isPlaying) log(FIRST_RUN);
  if (publicUrl) log(`Listening at ${localUrl}`);
  await startListening(bus, log, parts);

  const local = { url: localUrl, token: tokens.localToken };

  if (backends.demo && backends.bus?.isSimulated) parts.add(await backends.demo.playBus(local));
  else parts.add(await announceLocally(options.dataDir, local, store.deps.database.kind, log));

  const linkWith = async (kind: AccessKey, key?: string): Promise<string | undefined> =>
    key && (await isKeyOn(store.deps.database.sql, kind)) ? `${consoleUrl}?key=${key}` : undefined;

  return {
    url: (await linkWith('full', keys?.full)) ?? consoleUrl,
    readOnlyUrl: await linkWith('read-only', keys?.readOnly),
    localUrl,
    http: app.server,
    backends,
    store,
    close: () => parts.close(),
  };
}

/** People reach it through the real server. Its own port is for its scripted agents. */
function serveDemo(options: Options, deps: ServerDeps, realPolicy: AccessPolicy): Promise<Server> {
  const own = { demo: true, host: '127.0.0.1', port: 0 };
  return serve({ ...options, ...own }, { ...deps, log: () => {}, logCall: undefined, realPolicy });
}

async function keysFor(
  options: Options,
  backends: Backends,
  storage: Storage,
): Promise<AccessKeys | undefined> {
  if (!backends.demo) return accessKeysOf(storage, options.dataDir);
  if (!backends.isDemoOnly) return loadKeys(options.dataDir);

  const isPrivate = isLoopback(options.host) && !options.publicUrl;
  return isPrivate ? undefined : createKeys();
}

async function listen(app: FastifyInstance, { host, port }: Options): Promise<number> {
  try {
    // For the name localhost Fastify adds a second server, which would miss our upgrade handler.
    const address = await app.listen({ host: host === 'localhost' ? '127.0.0.1' : host, port });
    return port || Number(new URL(address).port);
  } catch (error) {
    throw new UserError(whyNotListening(error, host, port), 1);
  }
}

function whyNotListening(error: unknown, host: string, port: number): string {
  switch (errorCode(error)) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use. Stop what holds it, or choose another with --port (0 picks a free one).`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return `${host} is not an address of this machine. Give --host one that is, or 0.0.0.0 for all of them.`;
    default:
      return `Cannot listen on ${host}, port ${port}: ${errorMessage(error)}`;
  }
}

import type { Config } from '../../src/model/config.ts';
import type { SourceId } from '../../src/model/item.ts';
import type { Backends } from '../backends.ts';
import type { RequestBackend, RequestBackends } from '../decisions/backend.ts';
import type { DecisionService } from '../decisions/service.ts';
import type { RequestStore } from '../decisions/store.ts';
import type { Environment } from '../environment.ts';
import type { Parts } from '../parts.ts';
import type { ProxyHooks } from '../proxy/http.ts';
import { DaemonBackend } from './daemon/backend.ts';
import { daemonNetwork } from './daemon/engine.ts';
import { daemonProxyAnswer } from './daemon/proxyAnswer.ts';
import { DaemonRecorder } from './daemon/recorder.ts';
import { ValkyraiBackend } from './valkyrai/backend.ts';
import { ApprovalClient } from './valkyrai/client.ts';
import { ApprovalPoller } from './valkyrai/poller.ts';
import { valkyraiProxyAnswer } from './valkyrai/proxyAnswer.ts';

export interface HeldDeps {
  backends: Backends;
  config: Config;
  env: Environment;
  store: RequestStore;
  service: DecisionService;
  /** Each backend that is opened adds itself. */
  requestBackends: RequestBackends;
  /** Checks a person's sign-in with the bus. */
  busVoter: RequestBackend['voter'] | undefined;
}

/** What takes each source's answer routes under `proxy/`. */
export type ProxyAnswers = Partial<Record<SourceId, ProxyHooks['answer']>>;

/** Starts to record the requests that the daemon and ValkyrAI hold. */
export function openHeldRequests(deps: HeldDeps, parts: Parts): ProxyAnswers {
  return { swarmd: openDaemon(deps, parts), graymatter: openValkyrai(deps, parts) };
}

function openDaemon(deps: HeldDeps, parts: Parts): ProxyHooks['answer'] {
  const { backends, config, store, service, requestBackends } = deps;
  if (backends.swarmd === undefined) return undefined;

  const network = daemonNetwork(backends.swarmd.daemon, config.now);
  const backend = new DaemonBackend(store, parts.add(new DaemonRecorder(store, network)));

  requestBackends.daemon = backend;
  return daemonProxyAnswer(backend, service);
}

function openValkyrai(deps: HeldDeps, parts: Parts): ProxyHooks['answer'] {
  const { backends, config, env, store, service, requestBackends, busVoter } = deps;
  const [url, bus] = [backends.bus?.restUrl, config.graymatter];
  if (!url || !bus || !busVoter) return undefined;

  const settings = { url, config, bus };
  const backend = new ValkyraiBackend(store, settings, busVoter);

  if (backends.settings.watch !== false) {
    const token = env.SWARMDECK_GRAYMATTER_TOKEN?.trim();
    parts.add(new ApprovalPoller(store, new ApprovalClient(settings, token)));
  }

  requestBackends.valkyrai = backend;
  return valkyraiProxyAnswer(backend, store, service);
}

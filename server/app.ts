import { type FastifyInstance, fastify } from 'fastify';
import type { Config } from '../src/model/config.ts';
import { guardRequests } from './access/guard.ts';
import type { AccessPolicy } from './access/policy.ts';
import type { Backends } from './backends.ts';
import { servePage } from './page.ts';
import { graymatterBackend } from './proxy/graymatter.ts';
import { type ForwardedAnswer, proxyHttp } from './proxy/http.ts';
import { proxyStomp } from './proxy/stomp.ts';
import { swarmdBackend } from './proxy/swarmd.ts';
import type { Watcher } from './watch/watcher.ts';

export interface AppParts {
  door: AccessPolicy;
  backends: Backends;
  config: Config;
  watcher: Watcher;
  pageFolder: string;
  onDaemonAnswer(answer: ForwardedAnswer): void;
}

/** Far above a prompt or a command, the longest things that a person sends. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** Ids are the backends' own, and the router's default of 100 characters would cut some off. */
const MAX_PARAMETER_LENGTH = 2048;

/** Every route of the server. */
export async function createApp(parts: AppParts): Promise<FastifyInstance> {
  const { door, backends, config } = parts;
  const { base } = door;

  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    // Event streams never go idle, and would keep the server from stopping.
    forceCloseConnections: true,
  });

  // Bodies are for the backends, and go to them byte for byte.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  guardRequests(app, door);

  app.get(`${base}config.json`, async (request) => ({
    ...config,
    readOnly: request.access === 'read-only',
  }));

  proxyStomp(app, door, backends.bus?.stomp);

  if (backends.bus?.restUrl && config.graymatter) {
    const backend = graymatterBackend(backends.bus.restUrl, config.graymatter);
    proxyHttp(app, `${base}proxy/graymatter`, backend);
  }

  if (backends.swarmd) {
    const backend = swarmdBackend(backends.swarmd.daemon, parts.onDaemonAnswer);
    proxyHttp(app, `${base}proxy/swarmd`, backend);
  }

  parts.watcher.addRoute(app);
  await servePage(app, parts.pageFolder, base);
  return app;
}

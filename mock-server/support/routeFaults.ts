import type { FastifyInstance, FastifyRequest } from 'fastify';
import { RouteError } from './refusal.ts';

/** `'POST /v1/claims/renew'`, `'DELETE /v1/runs/:id'`, or a pattern over `METHOD /path`. */
export type Route = string | RegExp;

export interface RouteFailure {
  /** Default: 500. */
  status?: number;
  /** Default: the backend's own error reply for that status. */
  body?: unknown;
  /** Default: every request, until undone. */
  times?: number;
}

/** Each control returns the function that undoes it. */
export interface RouteControls {
  /** The route answers with an error and has no effect. */
  failRoute(route: Route, failure?: RouteFailure): () => void;
  /** Requests to the route wait, and take effect once released. */
  holdRoute(route: Route): () => void;
  /** Requests to the route take effect, but the connection breaks before the reply. */
  loseReplies(route: Route): () => void;
}

interface Fault {
  route: Route;
  before?(): void | Promise<void>;
  losesReply?: boolean;
  onUndo?(): void;
}

export function pathOf(request: FastifyRequest): string {
  return request.url.replace(/\?.*/, '');
}

function matches(route: Route, request: FastifyRequest): boolean {
  const asSent = `${request.method} ${pathOf(request)}`;
  if (typeof route !== 'string') return route.test(asSent);
  return route === asSent || route === `${request.method} ${request.routeOptions.url}`;
}

export function installRouteFaults(
  app: FastifyInstance,
  refuse: (status: number) => RouteError,
): RouteControls & { heal(): void } {
  const faults = new Set<Fault>();

  const faultsOn = (request: FastifyRequest): Fault[] =>
    [...faults].filter((fault) => matches(fault.route, request));

  function undo(fault: Fault): void {
    faults.delete(fault);
    fault.onUndo?.();
  }

  function add(fault: Fault): () => void {
    faults.add(fault);
    return () => undo(fault);
  }

  app.addHook('preHandler', async (request) => {
    for (const fault of faultsOn(request)) await fault.before?.();
  });

  app.addHook('onSend', async (request) => {
    if (faultsOn(request).some((fault) => fault.losesReply)) request.raw.socket.destroy();
  });

  return {
    failRoute(route, { status = 500, body, times = Infinity } = {}) {
      let remaining = times;
      const stop = add({
        route,
        before() {
          remaining -= 1;
          if (remaining <= 0) stop();
          throw body === undefined ? refuse(status) : new RouteError(status, body);
        },
      });
      return stop;
    },

    holdRoute(route) {
      let release = (): void => {};
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      return add({ route, before: () => released, onUndo: release });
    },

    loseReplies: (route) => add({ route, losesReply: true }),
    heal: () => faults.forEach(undo),
  };
}

import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import type { Caller } from '../access/caller.ts';

/** One HTTP call. It names the route and not the address, which may hold a key or an invitation. */
export interface Call {
  method: string;
  route: string | null;
  status: number;
  ms: number;
  caller: string | null;
}

/** Under the ten seconds that Docker gives a process to stop. */
const FINISH_WITHIN_MS = 5000;

export function reportCalls(app: FastifyInstance, report: (call: Call) => void): void {
  app.addHook('onResponse', async (request, reply) => {
    const caller: Caller | undefined = request.caller;

    report({
      method: request.method,
      route: request.routeOptions.url ?? null,
      status: reply.statusCode,
      ms: Math.round(reply.elapsedTime),
      caller: caller ? `${caller.kind} ${caller.name}` : null,
    });
  });
}

/** A stop lets calls that change something finish. Streams and waits are cut, and come back. */
export function finishChangesOnClose(app: FastifyInstance): void {
  const unfinished = new Set<ServerResponse>();

  app.addHook('onRequest', async ({ method }, { raw }) => {
    if (method === 'GET' || raw.closed) return;

    unfinished.add(raw);
    raw.once('close', () => unfinished.delete(raw));
  });

  app.addHook('preClose', async () => {
    const signal = AbortSignal.timeout(FINISH_WITHIN_MS);
    await Promise.allSettled([...unfinished].map((raw) => once(raw, 'close', { signal })));
  });
}

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { WORKER_POLICY } from './access/headers.ts';
import { NOT_FOUND, refuse } from './access/httpError.ts';

const BASE_TAG = /<base href="\/"\s*\/?>/;

/** First path segments that are the server's, so a miss below them is never a view of the page. */
const RESERVED = new Set(['assets', 'proxy', 'swarm', 'v1']);

/** Serves the built page in `folder`: its files, and index.html for any route of the page's own. */
export async function servePage(app: FastifyInstance, folder: string, base: string): Promise<void> {
  await app.register(fastifyStatic, { root: folder, serve: false, preCompressed: true });

  app.get<{ Params: { '*': string } }>(
    `${base}*`,
    { config: { isPage: true } },
    async (request, reply) => {
      const path = request.params['*'];
      const segments = path.split(/[/\\]/);
      const [first = ''] = segments;

      if (segments.includes('..')) return refuse(reply, NOT_FOUND);

      if (first === 'assets') {
        // Each of these has a hash of its content in its name.
        reply.headers({ 'content-security-policy': WORKER_POLICY, vary: 'accept-encoding' });
        return reply.sendFile(path, { maxAge: '1y', immutable: true });
      }

      if (RESERVED.has(first)) return refuse(reply, NOT_FOUND);
      if (first.includes('.') && path !== 'index.html') return reply.sendFile(path);

      const html = await readFile(join(folder, 'index.html'), 'utf8');
      return reply
        .type('text/html; charset=utf-8')
        .send(html.replace(BASE_TAG, `<base href="${base}">`));
    },
  );

  if (base !== '/') {
    app.get(base.slice(0, -1), { config: { isPage: true } }, (request, reply) =>
      reply.redirect(base + request.url.slice(base.length - 1)),
    );
  }
}

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { JOIN_ROUTE } from '../../src/model/people.ts';
import { WORKER_POLICY } from '../access/headers.ts';
import { NOT_FOUND, refuse } from '../access/httpError.ts';

const BASE_TAG = /<base href="\/"\s*\/?>/;

/** First path segments that are the server's, so a miss below them is never a view of the page. */
const RESERVED = new Set(['assets', 'proxy', 'swarm', 'v1']);

type ByPath = { Params: { '*': string } };

/** Serves the built page in `folder`: its files, and index.html for any route of the page's own. */
export async function servePage(app: FastifyInstance, folder: string, base: string): Promise<void> {
  await app.register(fastifyStatic, { root: folder, serve: false, preCompressed: true });

  async function sendPage(reply: FastifyReply): Promise<FastifyReply> {
    const html = await readFile(join(folder, 'index.html'), 'utf8');
    return reply
      .type('text/html; charset=utf-8')
      .send(html.replace(BASE_TAG, `<base href="${base}">`));
  }

  // The sign-in screen and an invitation's page are made of these.
  const open = { config: { isPage: true, forStrangers: true } };

  app.get(`${base}${JOIN_ROUTE}`, open, (_request, reply) => sendPage(reply));

  for (const file of ['icon.svg', 'icon-192.png', 'manifest.json']) {
    app.get(base + file, open, (_request, reply) => reply.sendFile(file));
  }

  app.get<ByPath>(`${base}assets/*`, open, async ({ params }, reply) => {
    if (segmentsOf(params['*']).includes('..')) return refuse(reply, NOT_FOUND);

    // Each of these has a hash of its content in its name.
    reply.headers({ 'content-security-policy': WORKER_POLICY, vary: 'accept-encoding' });
    return reply.sendFile(`assets/${params['*']}`, { maxAge: '1y', immutable: true });
  });

  app.get<ByPath>(`${base}*`, { config: { isPage: true } }, async ({ params }, reply) => {
    const path = params['*'];
    const segments = segmentsOf(path);
    const [first = ''] = segments;

    if (segments.includes('..') || RESERVED.has(first)) return refuse(reply, NOT_FOUND);
    return first.includes('.') && path !== 'index.html' ? reply.sendFile(path) : sendPage(reply);
  });

  if (base !== '/') {
    app.get(base.slice(0, -1), { config: { isPage: true } }, (request, reply) =>
      reply.redirect(base + request.url.slice(base.length - 1)),
    );
  }
}

function segmentsOf(path: string): string[] {
  return path.split(/[/\\]/);
}

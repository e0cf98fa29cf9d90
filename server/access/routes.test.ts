import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import type { FastifyInstance } from 'fastify';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { events, RELEASE_OWNER } from '../../mock-server/index.ts';
import { teamServer } from '../people/testing/teamServer.ts';
import { startRecorder } from '../testing/recorder.ts';
import type { TestServerOptions } from '../testing/startServer.ts';

const ADMINS = ['admin', 'full key'];
const APPROVERS = ['approver', ...ADMINS];
const PEOPLE = ['viewer', 'read-only key', ...APPROVERS];
const EVERYONE = ['stranger', 'agent', ...PEOPLE];

/** Who gets past the access check of each route. Everyone else gets 401 or 403. */
const TABLE: [allowed: string[], routes: string][] = [
  [
    EVERYONE,
    `GET .well-known/jwks.json, GET v1/openapi.json, GET v1/local-proof, GET healthz
     GET join, GET icon.svg, GET icon-192.png, GET manifest.json, GET assets/*
     POST v1/invitation, POST v1/invitation/acceptance, POST v1/sign-in, POST v1/sign-in/challenge`,
  ],
  [
    ['agent'],
    `GET v1/whoami, POST v1/requests, DELETE v1/requests/:id, POST v1/requests/:id/outcome
     POST v1/events, GET v1/roll-call, DELETE v1/sessions/:id/standing-approvals
     POST v1/swarm-ops/register, POST v1/swarm-ops/unregister, POST v1/swarm/agents`,
  ],
  [
    ['agent', ...PEOPLE],
    `GET v1/requests/:id, GET v1/Agent, GET v1/Agent/:id, GET v1/swarm/agents/snapshot, GET metrics
     GET v1/swarm-ops/agents, GET v1/swarm-ops/graph, GET v1/swarm-ops/commands/:id/status`,
  ],
  [
    ['agent', ...APPROVERS],
    'POST v1/swarm-ops/command, POST v1/Agent, PUT v1/Agent/:id, DELETE v1/Agent/:id',
  ],
  [
    PEOPLE,
    `GET *, GET config.json, GET v1/me, GET v1/requests, GET v1/request-updates
     GET v1/events, GET v1/events/:id, GET v1/standing-approvals, DELETE v1/push
     GET v1/deploys, GET v1/trends, GET v1/readers, GET v1/activity, GET v1/activity/:id
     GET v1/sessions/:id/events, GET v1/sessions/:id/events/:seq
     GET swarmd/v1/attribution, GET swarmd/v1/claims, GET swarmd/v1/events, GET swarmd/v1/events/:seq
     GET swarmd/v1/gates, GET swarmd/v1/handoffs, GET swarmd/v1/health, GET swarmd/v1/incidents
     GET swarmd/v1/messages, GET swarmd/v1/permissions, GET swarmd/v1/processes
     GET swarmd/v1/projects, GET swarmd/v1/prs, GET swarmd/v1/questions, GET swarmd/v1/resources
     GET swarmd/v1/runs, GET swarmd/v1/sessions/:id/events, GET swarmd/v1/spend
     GET swarmd/v1/state, GET swarmd/v1/stats, GET swarmd/v1/tasks
     POST graymatter/v1/auth/login, GET graymatter/v1/Agent, GET graymatter/v1/swarm-ops/agents
     GET graymatter/v1/swarm-ops/commands/:id/status, GET graymatter/v1/swarm-ops/graph
     GET graymatter/v1/swarm/agents/snapshot
     GET graymatter/v1/tenant-schemas/preflight/graymatter_status
     GET graymatter/v1/vaiworkflow/approvals, GET graymatter/v1/vaiworkflow/approvals/:id`,
  ],
  [['viewer', ...APPROVERS], 'POST v1/me/links'],
  [
    ['viewer', 'approver', 'admin'],
    'POST v1/me/passkey-challenge, POST v1/me/passkey-options, POST v1/me/passkeys',
  ],
  [
    APPROVERS,
    `POST v1/requests/:id/votes, POST v1/requests/:id/revocation, POST v1/requests/:id/resend
     POST v1/requests/:id/acknowledgement, POST v1/requests/:id/reveal
     POST v1/commands, DELETE v1/standing-approvals/:id, GET v1/push, PUT v1/push, PUT v1/readers
     POST swarmd/v1/claims/renew, POST swarmd/v1/incidents/ack, POST swarmd/v1/incidents/:seq/ack
     POST swarmd/v1/messages, POST swarmd/v1/runs/:id/send, POST swarmd/v1/permissions/:id
     POST swarmd/v1/questions/:id/answer, POST swarmd/v1/runs/:id/permissions/:requestId
     POST graymatter/v1/Agent, POST graymatter/v1/swarm-ops/command
     POST graymatter/v1/vaiworkflow/approvals/:id/approve
     POST graymatter/v1/vaiworkflow/approvals/:id/reject`,
  ],
  [
    ADMINS,
    `GET v1/people, POST v1/people, DELETE v1/people/:name, PUT v1/people/:name/role
     POST v1/people/:name/links, PUT v1/access-keys/:key
     DELETE v1/people/:name/devices/:id, DELETE v1/people/:name/passkeys/:id
     GET v1/agent-tokens, POST v1/agent-tokens, DELETE v1/agent-tokens/:name
     POST v1/requests/:id/erasure
     POST swarmd/v1/runs, DELETE swarmd/v1/runs/:id, POST swarmd/v1/prs/merge
     POST swarmd/v1/claims/release, DELETE swarmd/v1/resources/:name, DELETE swarmd/v1/processes/:pid`,
  ],
  // Last, since it signs its caller out.
  [PEOPLE, 'DELETE v1/me/session'],
];

const ALLOWED = new Map(
  TABLE.flatMap(([allowed, routes]) =>
    routes
      .split(/,|\n/)
      .map((route) => [route.trim().replace(/ (?=swarmd|graymatter)/, ' proxy/'), allowed]),
  ),
);

/** Enough for the routes that read their body before they ask who sent it. */
const BODY = JSON.stringify({
  name: 'x',
  instanceId: 'x',
  targetInstanceId: 'x',
  message: { payload: { action: 'x' } },
});

/** A server, the routes that it has, and the headers of each kind of caller. */
async function withCallers(options: TestServerOptions) {
  const routes = new Set<string>();

  function collect(message: unknown) {
    (message as { fastify: FastifyInstance }).fastify.addHook('onRoute', ({ method, url }) => {
      for (const each of [method].flat())
        if (each !== 'HEAD') routes.add(`${each} ${url.slice(1)}`);
    });
  }

  subscribe('fastify.initialization', collect);
  const server = await teamServer({ bus: false, ...options }).finally(() =>
    unsubscribe('fastify.initialization', collect),
  );

  const withKey = (link = '') => ({
    cookie: `swarmdeck-${server.port}=${new URL(link).searchParams.get('key')}`,
  });
  const withRole = async (role: string) => ({
    cookie: (await server.join(`the ${role}`, role)).cookie(),
  });

  const callers: Record<string, Record<string, string>> = {
    stranger: {},
    agent: { authorization: `Bearer ${(await server.addAgent('shipper')).token}` },
    viewer: await withRole('viewer'),
    'read-only key': withKey(server.readOnlyUrl),
    approver: await withRole('approver'),
    admin: await withRole('admin'),
    'full key': withKey(server.url),
  };

  async function whoPasses(test: (headers: Record<string, string>) => Promise<boolean>) {
    const passes = await Promise.all(Object.values(callers).map(test));
    return Object.keys(callers).filter((_, index) => passes[index]);
  }

  return { server, routes, callers, whoPasses };
}

/** An open socket, or undefined if the handshake is refused. */
async function connect(url: string, headers: Record<string, string>) {
  const socket = new WebSocket(url.replace(/^http/, 'ws'), ['v12.stomp'], { headers });
  onTestFinished(() => socket.terminate());

  return once(socket, 'open').then(
    () => socket,
    () => undefined,
  );
}

/** Whether the frames are all taken. The last asks for a receipt, unless it is the first too. */
async function isTaken(url: string, headers: Record<string, string>, frames: string[]) {
  const socket = await connect(url, headers);

  for (const frame of socket ? frames : []) {
    socket?.send(`${frame.replace('\n', '\nreceipt:r\n')}\0`);
    if (String((await once(socket as WebSocket, 'message'))[0]).startsWith('ERROR')) return false;
  }

  return socket !== undefined;
}

const CONNECT = 'CONNECT\naccept-version:1.2\n\n';

describe('every route', () => {
  it('is in the table, and lets in those whom the table names', async () => {
    const backend = await startRecorder();
    const found = new Map<string, string[]>();

    for (const options of [{ bus: true, swarmd: backend.url }, { graymatter: backend.url }]) {
      const { server, routes, whoPasses } = await withCallers(options);
      const inOrder = new Set([
        ...[...ALLOWED.keys()].filter((route) => routes.has(route)),
        ...routes,
      ]);

      for (const route of [...inOrder].filter((each) => !found.has(each))) {
        const [method, path = ''] = route.split(' ');
        const url = server.localUrl + path.replace(/:\w+|\*/g, '1');

        const passed = await whoPasses(async (headers) => {
          const response = await fetch(url, {
            method,
            headers,
            body: method === 'GET' ? undefined : BODY,
          });

          expect(response.status, `${route}: ${await response.text()}`).not.toBe(500);
          return ![401, 403].includes(response.status);
        });

        found.set(route, passed);
      }
    }

    expect(Object.fromEntries(found)).toEqual(Object.fromEntries(ALLOWED));
  }, 180_000);
});

describe('every STOMP verb', () => {
  const from = (source: object, fields = {}) =>
    JSON.stringify({ ...events.deployRequest({ source }), ...fields });
  const person = events.person(RELEASE_OWNER);

  it('on the built-in bus', async () => {
    const { server, whoPasses } = await withCallers({ bus: true });
    const inside = ['agent', ...PEOPLE];

    const table: [frame: string, allowed: string[]][] = [
      ['SUBSCRIBE\nid:1\ndestination:/topic/agent-commands\n\n', inside],
      ['SUBSCRIBE\nid:1\ndestination:/queue/agents/shipper/commands\n\n', ['agent']],
      [`SEND\ndestination:/topic/agent-commands\n\n${from({ agentId: 'shipper' })}`, ['agent']],
      [
        `SEND\ndestination:/topic/agent-commands\n\n${from(person, { type: 'swarm.deploy.approved' })}`,
        [],
      ],
      [
        `SEND\ndestination:/topic/agents\n\n${from(person, { type: 'swarm.presence.rollcall' })}`,
        APPROVERS,
      ],
      ['UNSUBSCRIBE\nid:1\n\n', inside],
      ['ACK\nid:1\n\n', inside],
      ['NACK\nid:1\n\n', inside],
      ['DISCONNECT\n\n', inside],
      ['BEGIN\ntransaction:t\n\n', []],
      ['COMMIT\ntransaction:t\n\n', []],
      ['ABORT\ntransaction:t\n\n', []],
    ];

    const passing = (frames: string[]) =>
      whoPasses((headers) => isTaken(`${server.localUrl}swarm`, headers, frames));

    for (const opening of [CONNECT, CONNECT.replace('CONNECT', 'STOMP')])
      expect(await passing([opening])).toEqual(inside);
    for (const [frame, allowed] of table)
      expect([frame, await passing([CONNECT, frame])]).toEqual([frame, allowed]);
  });

  it('through the proxy to another bus', async () => {
    const backend = await startRecorder();
    const { server, whoPasses } = await withCallers({ broker: [backend.socketUrl], watch: false });

    const table: [frame: string, allowed: string[]][] = [
      ['CONNECT', PEOPLE],
      ['STOMP', PEOPLE],
      ['SUBSCRIBE\ndestination:/topic/agents', PEOPLE],
      ['UNSUBSCRIBE', PEOPLE],
      ['DISCONNECT', PEOPLE],
      ['SUBSCRIBE\ndestination:/queue/agents', APPROVERS],
      ...['SEND', 'ACK', 'NACK', 'BEGIN', 'COMMIT', 'ABORT'].map((verb): [string, string[]] => [
        verb,
        APPROVERS,
      ]),
    ];

    for (const [frame, allowed] of table) {
      const passed = await whoPasses(async (headers) => {
        const socket = await connect(`${server.localUrl}proxy/broker`, headers);
        const sent = `${frame}\nid:${crypto.randomUUID()}\n\n\0`;
        const isRefused = () => socket?.readyState !== WebSocket.OPEN;

        socket?.send(sent);
        await expect
          .poll(() => isRefused() || backend.messages.includes(sent), { timeout: 10_000 })
          .toBe(true);

        return backend.messages.includes(sent);
      });

      expect([frame, passed]).toEqual([frame, allowed]);
    }
  });

  it('ends for a person who is removed', async () => {
    const backend = await startRecorder();
    const { server, callers } = await withCallers({ broker: [backend.socketUrl], watch: false });

    const open = (caller: string) =>
      Promise.all(
        ['swarm', 'proxy/broker'].map((path) =>
          connect(server.localUrl + path, callers[caller] ?? {}),
        ),
      );

    const sockets = [...(await open('approver')), ...(await open('admin'))];
    await server.asOwner('DELETE', 'v1/people/the%20approver');

    await expect
      .poll(() => sockets.map((socket) => socket?.readyState), { timeout: 10_000 })
      .toEqual([WebSocket.CLOSED, WebSocket.CLOSED, WebSocket.OPEN, WebSocket.OPEN]);
  });
});

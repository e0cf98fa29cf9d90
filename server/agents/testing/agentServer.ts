import { serveScratchPage } from '../../testing/scratch.ts';
import type { TestServerOptions } from '../../testing/startServer.ts';

/** The real server, with calls as its owner and as agents. */
export async function agentServer(options: TestServerOptions = {}) {
  const server = await serveScratchPage({
    bus: !options.graymatter,
    ...options,
  });

  async function send(url: string, method: string, body: unknown, headers = {}) {
    const text = typeof body === 'string' || body === undefined ? body : JSON.stringify(body);
    const response = await fetch(url, {
      method,
      body: text,
      headers: { connection: 'close', ...headers },
    });

    const reply = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');

    return { status: response.status, body: isJson ? JSON.parse(reply) : reply };
  }

  const asOwner = (method: string, route: string, body?: unknown) =>
    send(server.at(route), method, body);

  const withToken = (token: string) => (method: string, route: string, body?: unknown) =>
    send(server.localUrl + route, method, body, { authorization: `Bearer ${token}` });

  async function addAgent(name: string, owner?: string) {
    const { token } = (await asOwner('POST', 'v1/agent-tokens', { name, owner })).body;
    return { token, call: withToken(token) };
  }

  async function vote(id: string, ballot = {}) {
    const route = `v1/requests/${encodeURIComponent(id)}`;
    const { revision } = (await asOwner('GET', route)).body;

    return asOwner('POST', `${route}/votes`, { choice: 'approve', revision, ...ballot });
  }

  return { ...server, vote, asOwner, withToken, addAgent };
}

import { agentServer } from '../../agents/testing/agentServer.ts';
import type { TestServerOptions } from '../../testing/startServer.ts';

/** The real server, with calls as named people. */
export async function teamServer(options: TestServerOptions = {}) {
  const server = await agentServer(options);

  /** Keeps its cookies, as a browser does. */
  function newBrowser() {
    const jar = new Map<string, string>();
    const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');

    async function call(method: string, route: string, body?: unknown, headers = {}) {
      const response = await fetch(server.localUrl + route, {
        method,
        body: body === undefined ? undefined : JSON.stringify(body),
        headers: { connection: 'close', cookie: cookie(), ...headers },
        redirect: 'manual',
      });

      for (const line of response.headers.getSetCookie()) {
        const [name = '', value] = line.split(/[=;]/);
        if (value) jar.set(name, value);
        else jar.delete(name);
      }

      const text = await response.text();
      const isJson = response.headers.get('content-type')?.includes('json');

      return { status: response.status, body: isJson ? JSON.parse(text) : text };
    }

    async function vote(id: string, ballot = {}) {
      const route = `v1/requests/${encodeURIComponent(id)}`;
      const { revision } = (await call('GET', route)).body;

      return call('POST', `${route}/votes`, { choice: 'approve', revision, ...ballot });
    }

    return {
      call,
      cookie,
      vote,
      accept: (link: string) =>
        call('POST', 'v1/invitation/acceptance', { secret: new URL(link).hash.slice(1) }),
      whoami: async () => (await call('GET', 'config.json')).body.server?.person,
    };
  }

  async function invite(name: string, role: string): Promise<string> {
    return (await server.asOwner('POST', 'v1/people', { name, role })).body.link;
  }

  async function join(name: string, role: string) {
    const browser = newBrowser();
    await browser.accept(await invite(name, role));

    return browser;
  }

  return { ...server, newBrowser, invite, join };
}

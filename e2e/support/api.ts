/** Reads and answers requests as the holder of the key in `url`. */
export function ownerAt(url: string) {
  async function call(route: string, body?: object) {
    const address = new URL(route + new URL(url).search, url);
    const response = await fetch(address, body && { method: 'POST', body: JSON.stringify(body) });

    return { status: response.status, ...(await response.json()) };
  }

  const read = (id: string) => call(`v1/requests/${id}`);

  async function vote(id: string, ballot = {}) {
    const { revision } = await read(id);
    return call(`v1/requests/${id}/votes`, { choice: 'approve', revision, ...ballot });
  }

  return { call, read, vote };
}

/** Posts to the server at `url` with an agent's token. */
export function agentAt(url: string, token: string) {
  return async (route: string, body: object) => {
    const response = await fetch(new URL(route, url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });

    return { status: response.status, text: await response.text() };
  };
}

import { expect, it } from 'vitest';
import { encodeFrame, StompDecoder, textOf } from '../../../src/protocol/stomp.ts';
import { describeConformance, fixtureJson, fixtureLines } from '../../../src/testing/fixtures.ts';
import { openSocket } from '../../testing/client.ts';
import { until } from '../../testing/requests.ts';
import { builtIn } from '../testing/agents.ts';

const BRIDGES = ['codex-lab-host', 'openclaw-lab-host'];

const unwrapped = (body) => JSON.parse(JSON.parse(body).payload);

describeConformance('the built-in bus, with the frames of the real agent bridge', () => {
  const wire = fixtureLines('graymatter/captured', 'wire.jsonl').map((line) => JSON.parse(line));

  async function replay(server, { token }, name, stopsAt = () => false) {
    const { socket, heard } = await openSocket(`${server.localUrl}swarm`);
    const own = wire.filter(({ dir, agent }) => dir === 'from-agent' && agent === name);

    for (const { command, headers, body = '' } of own) {
      if (stopsAt(command)) break;

      const signed =
        command === 'CONNECT' ? { ...headers, Authorization: `Bearer ${token}` } : headers;
      socket.send(
        encodeFrame({ command, headers: Object.entries(signed), body: Buffer.from(body ?? '') }),
        { binary: false },
      );
    }

    const frames = () => new StompDecoder(2 ** 20).push(heard.join(''));
    return { socket, frames };
  }

  it.each(BRIDGES)(
    'takes all that %s sent, and confirms its registration as its server did',
    async (name) => {
      const { server, addAgent } = await builtIn();
      const { socket, frames } = await replay(server, await addAgent('bridges'), name);
      const confirmation = wire.find((row) => row.name === 'control-ack' && row.agent === name);

      await until(() => expect(socket.readyState).toBe(socket.CLOSED));

      expect(
        frames()
          .map(({ command }) => command)
          .filter((command) => command !== 'RECEIPT'),
      ).toEqual(['CONNECTED', 'MESSAGE']);
      expect(textOf(frames()[1])).toBe(confirmation.body);
      expect((await server.call('v1/swarm-ops/agents')).body).toMatchObject([
        { instanceId: name, status: 'healthy' },
      ]);
    },
  );

  it('hands the bridge a command in the one form that it takes, whichever way it was sent', async () => {
    const { server, addAgent } = await builtIn();
    const [name] = BRIDGES;
    const agent = await addAgent('bridges');
    const { frames } = await replay(server, agent, name, (command) => command === 'DISCONNECT');
    const request = {
      ...fixtureJson('graymatter/rest', 'swarm-ops-command-request.json'),
      targetInstanceId: name,
    };

    await until(() => expect(frames()).toHaveLength(2));

    const ids = [
      (await agent.http('POST', 'v1/swarm-ops/command', request)).body.commandId,
      (
        await server.call('v1/commands', {
          agentId: name,
          action: 'pr.review',
          instruction: 'review',
        })
      ).body.id,
    ];

    await until(() => expect(frames()).toHaveLength(4));

    expect(
      frames()
        .slice(2)
        .map((frame) => unwrapped(textOf(frame))),
    ).toMatchObject(
      ids.map((commandId) => ({
        commandId,
        targetInstanceId: name,
        trace: {},
        command: { action: 'pr.review' },
      })),
    );
  });
});

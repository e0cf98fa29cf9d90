import { expect, it } from 'vitest';
import { describeConformance, fixtureJson, fixtureLines } from '../../src/testing/fixtures.ts';
import { events, RELEASE_OWNER, startGrayMatter, VIEWER } from '../index.ts';
import { kept, restClient, stompClient } from '../testing/clients.ts';
import { shapeDifferences } from '../testing/shape.ts';
import { unwrap } from './unwrap.ts';

const reference = (name) => fixtureJson('graymatter/rest', `${name}.json`);
const rowsOf = (file) => fixtureLines('graymatter', file).map((line) => JSON.parse(line));

function expectShape(body, name) {
  expect.soft(shapeDifferences(body, reference(name)), name).toEqual([]);
}

describeConformance('the GrayMatter stand-in, beside the reference bodies', () => {
  it('shapes its REST replies alike', async () => {
    const bus = await kept(startGrayMatter());
    const rest = restClient(bus.url, bus.tokenFor());
    const call = async (route, body) => (await rest(route, body)).body;
    const command = reference('swarm-ops-command-request');

    expectShape(await call('POST /v1/auth/login', RELEASE_OWNER), 'login');
    expectShape(await call('POST /v1/Agent', { name: 'lab' }), 'agent-created');
    expectShape(await call('GET /v1/Agent?page=0'), 'agent-page-0');
    expectShape(await call('POST /v1/swarm-ops/command', command), 'swarm-ops-command-rejected');

    const metadata = JSON.stringify({ runtime: 'codex', machineId: 'build-host' });
    const instance = { instanceId: command.targetInstanceId, metadata };
    expectShape(await call('POST /v1/swarm-ops/register', instance), 'swarm-ops-register');
    expectShape(await call('GET /v1/swarm-ops/agents'), 'swarm-ops-agents');
    expectShape(await call('GET /v1/swarm/agents/snapshot'), 'swarm-agents-snapshot');
    expectShape(await call('POST /v1/swarm-ops/command', command), 'swarm-ops-command-accepted');
    expectShape(await call('GET /v1/swarm-ops/graph'), 'swarm-ops-graph');

    const { commandId } = await bus.commands.waitFor();
    expect(Object.keys(await call(`GET /v1/swarm-ops/commands/${commandId}/status`))).toEqual(
      expect.arrayContaining(Object.keys(reference('swarm-ops-command-status'))),
    );

    const { id, actionDigest } = bus.approvals.open();
    const approval = `/v1/vaiworkflow/approvals/${id}`;
    expectShape(await call(`GET ${approval}`), 'approval-review');
    expectShape(await call(`POST ${approval}/approve`, { actionDigest }), 'approval-approved');

    const viewer = restClient(bus.url, bus.tokenFor(VIEWER));
    expectShape((await viewer('POST /v1/Agent', {})).body, 'error');
  });

  it('registers the real bridge from its captured frame, and answers as it expects', async () => {
    const bus = await kept(startGrayMatter());
    const wire = rowsOf('captured/wire.jsonl');
    const registration = wire.find(({ command }) => command === 'SEND');
    const bridge = await stompClient(bus.wsUrl);

    bridge.subscribe('/user/queue/swarm-control');
    bridge.send(registration.headers.destination, JSON.parse(registration.body));

    const expected = unwrap(wire.find(({ name }) => name === 'control-ack').body);
    expect(await bridge.messages.waitFor()).toEqual(expected);
    expect((await restClient(bus.url)('GET /v1/swarm-ops/agents')).body).toMatchObject([
      { instanceId: registration.agent, metadata: { runtime: 'codex' } },
    ]);
  });

  it('builds messages with the fields that the reference frames have', () => {
    const frames = [...rowsOf('frames.jsonl'), ...rowsOf('captured/frames.jsonl')];
    const named = (name) => unwrap(frames.find((frame) => frame.name === name).body);
    const fieldsOf = (message) => Object.keys(unwrap(JSON.stringify(message))).sort();
    const request = events.deployRequest({ environment: 'production' });

    expect(fieldsOf(request)).toEqual(fieldsOf(named('deploy-pending')));
    expect(fieldsOf(events.approval(request))).toEqual(fieldsOf(named('production-approved-bare')));
    expect(fieldsOf(events.bridged('host', 'register'))).toEqual(
      fieldsOf(named('bridge-register')),
    );
    expect(fieldsOf(events.delivery('host', {}))).toEqual(fieldsOf(named('delivery-protected')));
    expect(fieldsOf(events.waitingForApproval('host', 'cmd'))).toEqual(
      fieldsOf(named('reply-waiting-approval')),
    );
  });
});

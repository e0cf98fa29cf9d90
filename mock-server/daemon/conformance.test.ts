import { expect, it } from 'vitest';
import {
  describeConformance,
  fixtureJson,
  fixtureLines,
  fixtureText,
} from '../../src/testing/fixtures.ts';
import { startDaemon } from '../index.ts';
import { kept, restClient } from '../testing/clients.ts';
import { shapeDifferences } from '../testing/shape.ts';

/** Routes that the console does not call. The scenario below does their work with controls. */
const NOT_SERVED = /^(POST \/v1\/(projects|processes|handoffs)|GET \/v1\/(pricing|stats))$/;

const withoutTimes = (body) => JSON.stringify(body).replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME');

/** Plays what the agents did between the captured requests. Returns our ids for the captured ones. */
function stageCapture(daemon, runs) {
  const ids = new Map();
  const app = () => daemon.project('app');
  const ask = (capturedId) => ids.set(capturedId, daemon.askRunPermission({ run: runs[0] }).id);

  function playSessions() {
    ids.set('p_1e8c576b', app().id).set('p_cdc1d1b2', daemon.project('api').id);

    for (const { id } of fixtureJson('swarmd/rest/state-final.json').sessions.slice(0, 4)) {
      const session = daemon.session({ id, project: 'app', title: 'A title' });
      session.prompt('Fix it');
      session.runTool('Read', { file_path: 'a.ts' });
      session.runTool('Bash', { command: 'cat log' }, 'x'.repeat(5_000));
      session.startSubagent().end();
      session.say('Reading', { tools: ['Read'] });
      session.endTurn();
      if (id.startsWith('2')) session.end();
    }
  }

  const before = {
    'project-add': playSessions,
    'state-terminal-ask': () => ids.set('/28/', `/${daemon.askInTerminal().id}/`),
    'claim-release-409-dirty': () => {
      app().release('APP-2');
      app().claim({ task: 'APP-2', owner: 'alice', dirty: 1 });
      app().claim({ task: 'APP-6' });
      app().orphan(app().claim({ task: 'APP-5', dirty: 1 }));
    },
    'process-register': () => {
      app().process({ pid: 17858, name: 'web', owner: 'alice', cmd: 'npm run dev' });
      app().process({ pid: 17859, name: 'watcher', owner: 'bob', cmd: 'tsc --watch' });
    },
    'handoff-record': () => {
      app().requireGates('tests', 'review');
      app().task({ id: 'APP-2' });
      app().handoff({ task: 'APP-2', done: 'Form', remaining: 'Errors', files: ['a.ts'] });
    },
    'run-409-live': () =>
      ids.set('c352a5aa-1f7d-4d63-97c6-e71c7c6b086c', runs[0].id).set('c352a5aa', runs[0].run.id),
    'runs-pending-1': () => ask('fe7ebea4-6c43-43d2-aeb2-1b22761dfa6d'),
    'runs-pending-2': () => ask('1f8a951e-b240-42c0-bcd8-65e6503dbc6b'),
    'runs-idle': () => {
      runs[0].say('Finished', { tools: ['Bash'] });
      runs[0].endTurn();
    },
    'prs-first-call': () => {
      app().pullRequest({ number: 41, title: 'Add login form' });
      app().pullRequest({ number: 42, title: 'Rework routing', mergeable: false });
    },
    'session-1-events-after': () => ids.set('after=35', 'after=1'),
  };

  return { ids, before };
}

async function replayCapture() {
  const runs = [];
  const daemon = await kept(startDaemon({ version: '0.5', onRunInput: (run) => runs.push(run) }));
  const call = restClient(daemon.url);
  const { ids, before } = stageCapture(daemon, runs);
  const translate = (text) =>
    [...ids].reduce((result, [from, to]) => result.replaceAll(from, to), text);

  const exchanges = [];
  for (const { file, method, path, request, status } of fixtureJson('swarmd/requests.json')) {
    before[file.match(/rest\/(.*)\./)[1]]?.();
    if (NOT_SERVED.test(`${method} ${path}`)) continue;

    const text = typeof request === 'object' ? JSON.stringify(request) : request;
    const ours = await call(translate(`${method} ${path}`), text && translate(text));
    const body = file.endsWith('.txt') ? fixtureText('swarmd', file) : fixtureJson('swarmd', file);
    exchanges.push({ file, ours, real: { status, body } });
  }

  return { daemon, exchanges };
}

describeConformance('the daemon stand-in, beside a capture of the real 0.5', () => {
  it('answers every captured request with the same status, shape and error text', async () => {
    const { exchanges } = await replayCapture();
    expect(exchanges.length).toBeGreaterThan(80);

    for (const { file, ours, real } of exchanges) {
      expect.soft(ours.status, file).toBe(real.status);
      expect.soft(shapeDifferences(ours.body, real.body), file).toEqual([]);

      if (real.status >= 400 || real.body.length === 0) {
        expect.soft(withoutTimes(ours.body), file).toBe(withoutTimes(real.body));
      }
    }
  });

  it('gives each kind of event the fields that the real one does', async () => {
    const { daemon } = await replayCapture();
    const fieldsOf = ({ type, payload, ...event }) =>
      `${type} ${Object.keys(event).sort()} ${Object.keys(payload).sort()}`;

    const real = fixtureLines('swarmd/replay-full.sse')
      .filter((line) => line.startsWith('data: {'))
      .map((line) => JSON.parse(line.slice('data: '.length)));
    const ours = JSON.parse(JSON.stringify(daemon.events()));

    expect(real.map(fieldsOf)).toEqual(expect.arrayContaining(ours.map(fieldsOf)));
    expect(new Set(ours.map(({ type }) => type)).size).toBeGreaterThan(20);
  });

  it('frames its stream byte for byte as the real one does', async () => {
    const daemon = await kept(startDaemon({ version: '0.5' }));
    const captured = fixtureText('swarmd/replay-since-80.sse');

    for (let seq = 1; seq <= 80; seq += 1) daemon.emit({ type: 'filler' });
    for (const [, event] of captured.matchAll(/^data: (\{.*)$/gm)) daemon.emit(JSON.parse(event));

    const response = await fetch(`${daemon.url}/v1/events?since=80`);
    let text = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      text += chunk;
      if (text.includes('event: ping')) break;
    }

    expect(text).toBe(captured);
  });
});

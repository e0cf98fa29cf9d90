import { readdirSync } from 'node:fs';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { agentServer } from '../../server/agents/testing/agentServer.ts';
import { scratchFolder } from '../../server/testing/scratch.ts';
import { Api } from '../api.ts';
import { eventOf } from './events.ts';
import { MAX_WAITING_EVENTS, Outbox, serverKey } from './outbox.ts';
import { stateSchema } from './state.ts';

function prompt(words) {
  const input = { session_id: 's', hook_event_name: 'UserPromptSubmit', prompt: words };
  return eventOf({ tool: 'claude', at: Date.now(), input }, v.parse(stateSchema, {}));
}

async function drain(outbox, api) {
  while (!outbox.isEmpty()) await outbox.sendNext(api);
}

test('waiting events outlast their sender, and a gap counts those past the limit', async () => {
  const folder = scratchFolder();
  const server = { url: 'http://team.test', token: 'one' };
  const outbox = new Outbox(folder, serverKey(server));

  for (let number = 1; number <= MAX_WAITING_EVENTS + 3; number++) {
    outbox.add(String(number).padStart(9, '0'), prompt(`Step ${number}`));
    outbox.trim();
  }

  expect(new Outbox(folder, serverKey({ ...server, url: 'http://other.test' })).isEmpty()).toBe(
    true,
  );

  const sent = [];
  await drain(new Outbox(folder, serverKey(server)), {
    call: async ({ body }) => sent.push(...body),
  });

  expect(sent).toHaveLength(MAX_WAITING_EVENTS);
  expect(sent.slice(0, 2).map(({ payload }) => payload.data.summary)).toEqual([
    'Gap: up to 4 events of this session did not arrive',
    'Step 5',
  ]);
  expect(readdirSync(folder)).toEqual([]);
});

test('events that the server refuses leave a gap in the session', async () => {
  const deck = await agentServer();
  const server = { url: deck.localUrl, token: (await deck.addAgent('laptop')).token };
  const outbox = new Outbox(scratchFolder(), serverKey(server));

  outbox.add('1', { ...prompt('One'), version: '9' });
  outbox.add('2', prompt('Two'));
  await drain(outbox, await Api.open(server));

  expect((await deck.asOwner('GET', 'v1/sessions/s/events')).body.events).toMatchObject([
    { type: 'session.gap', payload: { lost: 2 } },
  ]);
});

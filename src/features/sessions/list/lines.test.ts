import { expect, it } from 'vitest';
import { matching } from './lines.ts';

it.each([
  ['live', 'active', 1],
  ['down', 'active', 0],
  ['down', 'unknown', 1],
])('with the daemon %s, state=%s matches %i active session', (link, state, count) => {
  const filter = { text: '', projectId: '', state };
  expect(matching([{ state: 'active' }], filter, { state: link })).toHaveLength(count);
});

import { expect, it } from 'vitest';
import { parseJson, stringifyJson } from '../../../protocol/json.ts';
import { scrub } from './scrub.ts';

it('numbers masks once for a whole frame, and keeps the digits of packed data', () => {
  const data = '{"id":9007199254740993,"password":"second","again":"DB_PASS=first"}';
  const envelope = { protocol: 'graymatter.swarm', note: 'DB_PASS=first', payload: { data } };
  const clean = scrub({ payload: JSON.stringify(envelope), password: 'third' });
  const inner = parseJson(clean.payload);

  expect(inner.note).toBe('DB_PASS=‹masked 1›');
  expect(stringifyJson(parseJson(inner.payload.data))).toBe(
    '{"id":9007199254740993,"password":"‹masked 2›","again":"DB_PASS=‹masked 1›"}',
  );
  expect(clean.password).toBe('‹masked 3›');
});

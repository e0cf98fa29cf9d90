import { expect, it } from 'vitest';
import { diagnoseEnding } from './diagnoses.ts';

it.each([
  ['No token', 'The bus requires a sign-in: No token'],
  ['The bus needs you to sign in: No token', 'The bus needs you to sign in: No token'],
])('says once that a sign-in is needed, when refused with "%s"', (said, cause) => {
  expect(diagnoseEnding({ how: 'refused', said }, new URL('ws://bus'), false).cause).toBe(cause);
});

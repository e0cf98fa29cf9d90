import * as v from 'valibot';
import { ApiError } from './apiError.ts';

/** As a query gives it. */
export const wholeNumber = v.pipe(
  v.string(),
  v.regex(/^\d{1,15}$/, 'Expected a whole number'),
  v.toNumber(),
);

/** Parses a query or a body, or throws a 400 that names the field at fault. */
export function parseInput<Output>(
  schema: v.GenericSchema<unknown, Output>,
  input: unknown,
): Output {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;

  const [issue] = result.issues;
  const field = v.getDotPath(issue) ?? 'The body';

  // The library's own messages quote what they were given, which may be a secret.
  const isOwnMessage = !issue.message.startsWith('Invalid ');
  const rule = issue.expected ? `Expected ${issue.expected}` : 'This is not valid';
  const fault = issue.input === undefined ? 'This is required' : rule;

  throw new ApiError(400, `${field}: ${isOwnMessage ? issue.message : fault}.`);
}

/** Bodies reach a route as bytes, whatever their content type, since `curl -d` calls JSON a form. */
export function parseBody<Output>(schema: v.GenericSchema<unknown, Output>, body: unknown): Output {
  const text = body instanceof Uint8Array ? new TextDecoder().decode(body) : '';
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), text.trim() || '{}');

  if (!json.success) throw new ApiError(400, 'The body is not valid JSON.');
  return parseInput(schema, json.output);
}

import * as v from 'valibot';
import { JsonObject, parseJson, read } from '../support/json.ts';

const Wrapper = v.union([
  v.object({ topic: v.literal('swarm'), payload: JsonObject }),
  v.object({ payload: v.string() }),
]);

/** The JSON object inside the wrappers of a frame's body, or an empty one. */
export function unwrap(body: string): Record<string, unknown> {
  let content = parseJson(body);

  for (let wrapper = read(Wrapper, content); wrapper; wrapper = read(Wrapper, content)) {
    content = typeof wrapper.payload === 'string' ? parseJson(wrapper.payload) : wrapper.payload;
  }

  return read(JsonObject, content) ?? {};
}

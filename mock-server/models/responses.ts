import * as v from 'valibot';
import { FINAL_WORDS, type ModelApi, type ToolCall } from './script.ts';

const requestSchema = v.object({
  input: v.array(
    v.object({
      role: v.optional(v.string()),
      content: v.optional(v.unknown()),
      output: v.optional(v.unknown()),
    }),
  ),
});

/** OpenAI's Responses API, as far as Codex needs it. */
export const responsesApi: ModelApi = {
  path: '/v1/responses',

  read(body) {
    const { input } = v.parse(requestSchema, body);

    return {
      said: JSON.stringify(input.filter(({ role }) => role === 'user')),
      results: input.flatMap(({ output }) => (output === undefined ? [] : JSON.stringify(output))),
    };
  },

  reply(id, call) {
    return [
      { type: 'response.output_item.done', item: itemOf(`call_${id}`, call) },
      { type: 'response.completed', response: { id } },
    ];
  },
};

function itemOf(callId: string, call: ToolCall | undefined): object {
  if (call === undefined) {
    return {
      type: 'message',
      role: 'assistant',
      content: [{ type: 'output_text', text: FINAL_WORDS }],
    };
  }

  const { tool: name, input } = call;

  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: callId, name, input }
    : { type: 'function_call', call_id: callId, name, arguments: JSON.stringify(input) };
}

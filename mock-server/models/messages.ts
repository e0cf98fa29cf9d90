import * as v from 'valibot';
import { FINAL_WORDS, type ModelApi } from './script.ts';

const blockSchema = v.object({
  type: v.string(),
  text: v.optional(v.string(), ''),
  content: v.optional(v.unknown()),
});

const requestSchema = v.object({
  messages: v.array(v.object({ content: v.union([v.string(), v.array(blockSchema)]) })),
});

const usage = { input_tokens: 1, output_tokens: 1 };

/** Anthropic's Messages API, as far as Claude Code needs it. */
export const messagesApi: ModelApi = {
  path: '/v1/messages',

  read(body) {
    const blocks = v
      .parse(requestSchema, body)
      .messages.flatMap(({ content }) =>
        typeof content === 'string' ? [{ type: 'text', text: content, content }] : content,
      );

    return {
      said: blocks.map(({ text }) => text).join('\n'),
      results: blocks
        .filter(({ type }) => type === 'tool_result')
        .map(({ content }) => JSON.stringify(content)),
    };
  },

  reply(id, call) {
    const message = {
      id,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };

    const block = call
      ? { type: 'tool_use', id: `toolu_${id}`, name: call.tool, input: {} }
      : { type: 'text', text: '' };

    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text: FINAL_WORDS };

    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

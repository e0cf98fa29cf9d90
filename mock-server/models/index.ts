import { fastify } from 'fastify';
import { messagesApi } from './messages.ts';
import { responsesApi } from './responses.ts';
import type { Script } from './script.ts';

export interface ScriptedModel {
  url: string;
  /** What the coding agent last told the model of each call made for this prompt. */
  resultsOf(prompt: string): string[];
  close(): Promise<void>;
}

/** A coding agent sends its whole conversation and its tools' descriptions with every turn. */
const MAX_BODY_BYTES = 16 * 1024 * 1024;

/** A model on loopback for the real Claude Code and Codex, which makes the calls of a script. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const app = fastify({ bodyLimit: MAX_BODY_BYTES, forceCloseConnections: true });
  const heard = new Map<string, string[]>();
  let replies = 0;

  for (const api of [messagesApi, responsesApi]) {
    app.post(api.path, async (request, reply) => {
      const { said, results } = api.read(request.body);
      const prompt = Object.keys(script).find((each) => said.includes(each)) ?? '';

      heard.set(prompt, results);
      replies += 1;

      const events = api.reply(String(replies), script[prompt]?.[results.length]);
      const lines = events.map(
        (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
      );

      return reply.type('text/event-stream').send(lines.join(''));
    });
  }

  return {
    url: await app.listen({ host: '127.0.0.1', port: 0 }),
    resultsOf: (prompt) => heard.get(prompt) ?? [],
    close: () => app.close(),
  };
}

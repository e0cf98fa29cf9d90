import type { NewRequest } from '../src/protocol/httpRequest.ts';
import { Api } from './api.ts';
import { ask } from './ask.ts';
import { runOnce } from './run.ts';
import type { Agent, Answer, AskOptions, ConnectOptions } from './types.ts';

/**
 * Connects to the server in `SWARMDECK_URL` with `SWARMDECK_TOKEN`, or else to the one that runs on
 * this machine. It throws if there is none. From then on, lost connections are made again.
 *
 * @example
 * const agent = await connect({ name: 'shipper' });
 * const answer = await agent.ask({ title: 'Ship 4.15', environment: 'staging' });
 * if (answer.state === 'approved') await answer.run(deploy);
 * await agent.close();
 */
export async function connect(options: ConnectOptions = {}): Promise<Agent> {
  const api = await Api.open(options);
  const token = await api.whoami();
  const name = options.name ?? token.name;

  const closing = new AbortController();
  const open = new Set<Promise<Answer>>();

  function askUntilClosed(request: NewRequest, given: AskOptions = {}): Promise<Answer> {
    const signal = AbortSignal.any([closing.signal, ...(given.signal ? [given.signal] : [])]);
    const facts = { ...request.facts, agent: name };
    const answer = ask(api, { ...request, facts }, { ...given, signal });

    open.add(answer);
    return answer.finally(() => open.delete(answer));
  }

  return {
    name,

    async ask(request, given) {
      const answer = await askUntilClosed(request, given);
      return { ...answer, run: (work) => runOnce(api, answer, work) };
    },

    question: (question, given) => askUntilClosed({ ...question, kind: 'question' }, given),

    async close() {
      closing.abort();
      await Promise.allSettled(open);
    },
  };
}

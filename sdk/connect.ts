import type { NewRequest } from '../src/protocol/httpRequest.ts';
import { Api } from './api.ts';
import { ask } from './ask.ts';
import { Commands } from './bus/commands.ts';
import { join } from './bus/presence.ts';
import type { Publisher } from './bus/publisher.ts';
import { startTask } from './bus/tasks.ts';
import { SwarmdeckError } from './error.ts';
import { runOnce } from './run.ts';
import type { Agent, Answer, AskOptions, ConnectOptions } from './types.ts';

/**
 * Connects to the server in `SWARMDECK_URL` with `SWARMDECK_TOKEN`, or else to the one that runs on
 * this machine. It throws if there is none. On the built-in bus the agent joins the fleet and sends
 * heartbeats. From then on, lost connections are made again.
 *
 * @example
 * const agent = await connect({ name: 'shipper' });
 * const answer = await agent.ask({ title: 'Ship 4.15', environment: 'staging' });
 * if (answer.state === 'approved') await answer.run(deploy);
 * await agent.close();
 */
export async function connect(options: ConnectOptions = {}): Promise<Agent> {
  const api = await Api.open(options);
  const { name: tokenName, hasBus, nonProduction } = await api.whoami();
  const {
    name = tokenName,
    instanceId = name,
    commands: handlers,
    onError = console.error,
  } = options;

  const closing = new AbortController();
  const open = new Set<Promise<Answer>>();

  const member = { agentId: name, instanceId, capabilities: Object.keys(handlers ?? {}) };
  const presence = hasBus ? await join(api, member, reportUnlessClosed) : undefined;

  function reportUnlessClosed(error: unknown): void {
    if (!closing.signal.aborted) onError(error);
  }

  function publisher(): Publisher {
    if (presence) return presence.publisher;
    throw new SwarmdeckError('refused', 'Tasks and commands need a server with the built-in bus.');
  }

  async function close(): Promise<void> {
    if (closing.signal.aborted) return;
    closing.abort();

    await Promise.allSettled(open);
    await presence?.leave();
  }

  if (handlers) {
    const commands = new Commands({ api, publisher: publisher(), handlers, nonProduction });
    const { followQueue } = await import('./bus/queue.ts');

    await followQueue(api, instanceId, {
      signal: closing.signal,
      onMessage: (message) => commands.receive(message).catch(reportUnlessClosed),
      onError,
    }).catch(async (error: unknown) => {
      await close();
      throw error;
    });
  }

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

    task: async (title) => startTask(publisher(), title),
    close,
  };
}

import { type Daemon, events, type GrayMatter } from '../../mock-server/index.ts';
import { SWARM_HASHTAG } from '../../mock-server/nostr/agents/thread.ts';
import { identity, type MockRelay } from '../../mock-server/nostr/index.ts';

/** Prose with one word that no line can hold. */
export const LONG = `Reconcile the ledger ${'unbreakable_'.repeat(12)} with every payout made since May`;

/** It ends in a number and a stop, which a page that ignores direction puts at the wrong end. */
export const ARABIC =
  'مراجعة طلبات الدفع المتأخرة في المتجر قبل إطلاق النسخة الجديدة من checkout رقم 42!';

/** Puts a text wherever an agent of the bus chooses the words. `id` names the agent and the task. */
export function sayOnBus(bus: GrayMatter, id: string, text: string) {
  const agent = events.agent(id, { displayName: text, agentType: text, capabilities: [text] });
  const workspace = { repo: text, branch: text, environment: 'production' };
  const task = { correlationId: id, target: agent, workspace };

  bus.publish(events.heartbeat(agent));
  bus.setGraph({
    nodes: [
      { id: 'server', type: 'server', label: text, status: text },
      { id: agent.instanceId, type: 'agent', label: text, status: text },
    ],
    edges: [{ source: 'server', target: agent.instanceId, action: text }],
  });

  bus.publish(events.event('task.assigned', agent, { ...task, data: { title: text } }));
  bus.publish(events.event('task.blocked', agent, { ...task, data: { reason: text } }));

  bus.publish(
    events.deployRequest({
      environment: 'production',
      source: agent,
      workspace,
      data: { title: text, target: text, reason: text, command: text, acceptanceCriteria: [text] },
    }),
  );

  const answered = bus.publish(events.deployRequest({ source: agent, data: { title: text } }));
  bus.publish(events.denial(answered, { data: { reason: text } }));
}

/** The same for a session of the daemon, whose id is `id`, and for its workspace. */
export function sayToDaemon(daemon: Daemon, id: string, text: string) {
  const session = daemon.session({ id, title: text, project: text, branch: text, model: text });
  session.prompt(text);
  session.say(text);
  session.runTool('Bash', { command: text }, { stdout: text });
  session.startSubagent(text).runTool(text, { query: text });
  daemon.askQuestion({ session, text, options: [text] });

  const project = daemon.project(text);
  const owned = { task: text, name: text, owner: text };

  project.requireGates(text);
  project.task({ id: text, title: text, milestone: text });
  project.claim(owned);
  project.resource(owned);
  project.process({ ...owned, cmd: text });
  project.gate({ task: text, gate: text, verdict: 'fail', rubric: text, evidence: text });
  project.handoff({ task: text, by: text, done: text, remaining: text, files: [text] });
  project.incident({ rule: text, action: 'deny', command: text, reason: text });
  project.pullRequest({ number: 7, title: text, branch: text, author: text });
}

/** The same for a thread, whose id it returns. */
export function sayOnRelay(relay: MockRelay, id: string, text: string) {
  const worker = identity(id);
  const root = worker.sign({
    content: text,
    tags: [
      ['t', SWARM_HASHTAG],
      ['swarm', 'root'],
      ['swarm-title', text],
    ],
  });

  relay.add(worker.sign({ kind: 0, content: JSON.stringify({ name: text, specialty: [text] }) }));
  relay.add(root);

  for (const type of ['claim', 'result', 'synthesis']) {
    const tags = [
      ['e', root.id, '', 'root'],
      ['swarm-type', type],
    ];
    relay.add(worker.sign({ content: text, tags }));
  }

  return root.id;
}

import { endsSession, endsTurn, fieldOf, type SessionEvent, textOf, verdictOf } from './event.ts';

/** Gives a field of the payload, or a word to stand in for it. */
type FieldReader = (name: string, otherwise?: string) => string;

type Sentence = (say: FieldReader, event: SessionEvent) => string;

const VERDICT_WORDS = { allow: 'Allowed', deny: 'Denied', terminal: 'Left to the terminal:' };

const INCIDENT_WORDS = new Map([
  ['ask', 'wants a person to confirm'],
  ['deny', 'refused'],
]);

const SENTENCES = new Map<string, Sentence>(
  Object.entries<Sentence>({
    'prompt.submitted': (say) => `Prompt: ${say('summary', '(blank)')}`,
    'tool.requested': (say) => say('summary', say('tool')),
    'tool.completed': (say, event) =>
      fieldOf(event, 'failed') === true
        ? `Failed: ${say('summary', say('tool'))} (${say('error', 'no reason given')})`
        : `Finished: ${say('summary', say('tool'))}`,
    'subagent.started': (say) => `Started a subagent: ${say('agentType', say('agentId'))}`,
    'subagent.stopped': (say) => `Subagent finished: ${say('agentType', say('agentId'))}`,
    'agent.text': (say, event) =>
      endsTurn(event) ? 'Finished its turn' : say('summary', say('hook')),

    'permission.requested': (say) => `Asks to use ${say('tool')}: ${say('display')}`,
    'permission.resolved': (say, event) => {
      const verdict = verdictOf(event);
      return `${verdict ? VERDICT_WORDS[verdict] : 'Settled'} ${say('tool', 'a request')}`;
    },
    'question.asked': (say) => `Asks: ${say('text')}`,
    'question.answered': (say) => `${say('by', 'Someone')} answered: ${say('answer')}`,
    'message.sent': (say) => `Message to ${say('recipient', say('to'))}: ${say('text')}`,

    'run.result': (say, event) =>
      endsSession(event)
        ? `The run on ${say('task')} exited with code ${say('exitCode')}`
        : `The run on ${say('task')} finished turn ${say('turns')}`,

    'incident.opened': (say) => {
      const did = INCIDENT_WORDS.get(say('action'));
      return did
        ? `Rule ${say('rule')} ${did}: ${say('command')}`
        : `Incident ${say('rule')}: ${say('command')}`;
    },

    'claim.acquired': (say) => `${say('owner')} claimed ${say('task')} on ${say('branch')}`,
    'claim.renewed': (say) => `The claim on ${say('task')} was renewed`,
    'claim.released': (say) => `The claim on ${say('task')} was released`,
    'claim.orphaned': (say) => `The claim on ${say('task')} ran out with work in its worktree`,
    'gate.recorded': (say) =>
      `Gate ${say('gate')} ${say('verdict') === 'pass' ? 'passed' : 'failed'} on ${say('task')}`,
    'handoff.recorded': (say) => `${say('by', 'Someone')} handed off ${say('task')}`,

    'resource.acquired': (say, event) => `${say('owner')} took ${say('name')}${onPort(event)}`,
    'resource.released': (say, event) =>
      fieldOf(event, 'forced') === true
        ? `${say('name')} was taken from ${say('owner')} by force`
        : `${say('owner')} released ${say('name')}`,
    'resource.reaped': (say) => `${say('owner')} lost ${say('name')}: its lease or process ended`,
    'process.started': (say, event) => `Started ${say('name')}${onPort(event)}: ${say('cmd')}`,
    'process.exited': (say) =>
      `${say('name')} ${say('how') === 'stopped' ? 'was stopped' : 'exited'}`,
  }),
);

/** An event in words. A type that we do not know reads as its own summary, or else its name. */
export function sentenceOf(event: SessionEvent): string {
  const say: FieldReader = (name, otherwise = 'unknown') => textOf(event, name) ?? otherwise;
  return SENTENCES.get(event.type)?.(say, event) ?? say('summary', event.type);
}

export function isFailure(event: SessionEvent): boolean {
  switch (event.type) {
    case 'incident.opened':
      return fieldOf(event, 'action') !== 'ask';
    case 'gate.recorded':
      return fieldOf(event, 'verdict') === 'fail';
    case 'permission.resolved':
      return verdictOf(event) === 'deny';
    case 'run.result':
      return fieldOf(event, 'isError') === true || Boolean(fieldOf(event, 'exitCode'));
    case 'claim.orphaned':
    case 'claim.denied':
    case 'gate.blocked':
    case 'session.stuck':
      return true;
    default:
      return fieldOf(event, 'failed') === true;
  }
}

function onPort(event: SessionEvent): string {
  const port = textOf(event, 'port');
  return port ? ` on port ${port}` : '';
}

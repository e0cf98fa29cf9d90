import type { BusEvent } from './input.ts';

type DescribedEvent = Pick<BusEvent, 'type' | 'shape' | 'action' | 'subject' | 'target'>;

/** `%` stands for the event's subject. The second entry is used when it has none. */
const PHRASES = new Map<string, [string, string?]>([
  ['presence.registered', ['registered']],
  ['presence.heartbeat', ['sent a heartbeat']],
  ['presence.left', ['left']],
  ['presence.rollcall', ['called the roll']],
  ['task.ready', ['opened %', 'a task']],
  ['task.started', ['started %', 'work']],
  ['task.progress', ['reported progress']],
  ['task.blocked', ['is blocked on %', 'a task']],
  ['task.review', ['put % up for review', 'a task']],
  ['task.completed', ['completed %', 'a task']],
  ['task.canceled', ['canceled %', 'a task']],
  ['task.cancelled', ['canceled %', 'a task']],
  ['task.failed', ['failed at %', 'a task']],
  ['command.ack', ['acknowledged']],
  ['command.nack', ['refused']],
  ['command.completed', ['completed %', 'a command']],
  ['command.approved', ['approved the command']],
  ['command.denied', ['denied the command']],
  ['deploy.requested', ['asked to deploy to %', 'an unnamed host']],
  ['deploy.approved', ['approved the deploy']],
  ['deploy.denied', ['denied the deploy']],
  ['git.commit', ['committed %', 'a change']],
  ['git.pr-opened', ['opened %', 'a pull request']],
  ['git.reviewed', ['reviewed %', 'a pull request']],
  ['git.merged', ['merged %', 'a pull request']],
  ['git.check-failed', ['saw a check fail on %', 'a pull request']],
  ['crm.lead-created', ['created %', 'a lead']],
  ['crm.activity-logged', ['logged CRM activity on %', 'a customer']],
  ['crm.opportunity-updated', ['updated %', 'an opportunity']],
  ['cms.article-drafted', ['drafted %', 'an article']],
  ['cms.page-published', ['published %', 'a page']],
  ['cms.asset-linked', ['linked %', 'an asset']],
  ['memory.write', ['wrote % to memory', 'an entry']],
  ['memory.query', ['searched memory for %', 'context']],
  ['memory.linked', ['linked % in memory', 'entries']],
  ['audit.proof', ['offered proof of %', 'its work']],
  ['audit.policy-violation', ['reported a violation of %', 'policy']],
]);

const DEPLOY_STAGE = /^deploy\.(?:(.*)-)?(started|completed|failed)$/;

/** What the sender did, to stand beside its name: "Opened pull request 42". */
export function sentenceOf(event: DescribedEvent): string {
  return capitalized(phraseOf(event));
}

const TASK_LABELS = new Map([
  ['task.ready', 'Opened'],
  ['task.started', 'Started'],
  ['task.blocked', 'Blocked'],
  ['task.review', 'Put up for review'],
  ['task.completed', 'Completed'],
  ['command.completed', 'Completed'],
  ['task.canceled', 'Canceled'],
  ['task.cancelled', 'Canceled'],
  ['task.failed', 'Failed'],
]);

/** On a task's own timeline, there is no need to say which task. */
export function stepLabelOf(event: DescribedEvent): string {
  return TASK_LABELS.get(event.type) ?? sentenceOf(event);
}

function phraseOf(event: DescribedEvent): string {
  const { type, action, subject } = event;
  const [phrase = '', otherwise] = PHRASES.get(type) ?? [];

  // A function, so that `$` in an agent's text is not read as a pattern.
  if (otherwise !== undefined) return phrase.replace('%', () => subject ?? otherwise);
  if (phrase !== '') return phrase;

  const target = event.target?.name ?? event.target?.key;

  switch (type) {
    case 'task.assigned':
      return target
        ? `assigned ${subject ?? 'a task'} to ${target}`
        : `took ${subject ?? 'a task'}`;
    case 'command.requested':
      return `asked ${target ?? 'any agent'} to run ${action ?? 'a command'}`;
    case 'audit.broadcast':
      return action === 'chat' ? 'said' : `broadcast ${subject ?? action ?? 'a message'}`;
    case 'audit.notice':
      return event.shape === 'workflow' ? workflowPhrase(event) : noticePhrase(event);
    default:
      return deployPhrase(event) ?? `reported ${type}${subject ? ` on ${subject}` : ''}`;
  }
}

function workflowPhrase({ action, subject = 'no status' }: DescribedEvent): string {
  if (action === 'status_update') return `reported ${subject} for one of its modules`;
  return action === 'event_log' ? `logged ${subject}` : `changed state to ${subject}`;
}

function noticePhrase({ action, subject }: DescribedEvent): string {
  const about = subject ?? (action === 'notice' ? undefined : action);
  return about === undefined ? 'gave notice' : `gave notice of ${about}`;
}

function deployPhrase({ type, subject }: DescribedEvent): string | undefined {
  const [, environment, stage] = DEPLOY_STAGE.exec(type) ?? [];
  if (stage === undefined) return undefined;

  const place = subject ?? environment;
  const deploy = place === undefined ? 'deploy' : `deploy to ${place}`;

  return stage === 'failed' ? `failed to ${deploy}` : `${stage} the ${deploy}`;
}

function capitalized(phrase: string): string {
  return phrase.charAt(0).toUpperCase() + phrase.slice(1);
}

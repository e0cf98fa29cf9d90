import { type SessionEvent, textOf, verdictOf } from '../../../sessions/event.ts';
import type { Ask } from '../inputs.ts';
import type { Resolution } from './askRecord.ts';

/** The stream cuts a call's display at this many characters. Only the list has the whole. */
const DISPLAY_LIMIT = 300;

const RESOLVED_AS = { allow: 'approved', deny: 'denied', terminal: 'terminal' } as const;

/** Which ask an event is about, if it is about one and says which. */
export function askNamedBy(event: SessionEvent): Pick<Ask, 'via' | 'runId' | 'id'> | null {
  if (event.type.startsWith('question.')) {
    const id = textOf(event, 'id');
    return id === null ? null : { via: 'question', runId: null, id };
  }

  if (event.type !== 'permission.requested' && event.type !== 'permission.resolved') return null;

  const id = textOf(event, 'requestId');
  const runId = textOf(event, 'runId');
  return id === null ? null : { via: runId === null ? 'interactive' : 'run', runId, id };
}

/** As much of an ask as its announcement gives. */
export function announcedAsk(event: SessionEvent, at: number, origin: Ask['origin']): Ask | null {
  const name = askNamedBy(event);
  if (name === null) return null;

  const tool = textOf(event, 'tool');
  const display = textOf(event, name.via === 'question' ? 'text' : 'display') ?? '';
  const wholeCommand = name.via === 'run' && tool === 'Bash' && display.length < DISPLAY_LIMIT;

  return {
    ...name,
    sessionId: event.sessionId,
    task: textOf(event, 'task'),
    tool: name.via === 'question' ? null : (tool ?? 'A tool'),
    input: wholeCommand ? { command: display } : null,
    display,
    options: [],
    reason: textOf(event, 'reason'),
    rule: null,
    askedAt: at,
    terminalAt: null,
    review: null,
    origin,
  };
}

export function resolutionIn(event: SessionEvent, at: number): Resolution | null {
  const by = textOf(event, 'by');

  if (event.type === 'question.answered') {
    return { state: 'answered', at, by, reason: textOf(event, 'answer') };
  }

  // A resolution's `reason` is why the rule asked, not why the person answered as they did.
  const verdict = event.type === 'permission.resolved' ? verdictOf(event) : null;
  return verdict && { state: RESOLVED_AS[verdict], at, by, reason: null };
}

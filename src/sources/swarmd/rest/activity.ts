import type { Activity } from '../../../model/activity.ts';
import { keyOf, type Party } from '../../../model/item.ts';
import { stringifyJson } from '../../../protocol/json.ts';
import { type SessionEvent, textOf } from '../../../sessions/event.ts';
import { isFailure, sentenceOf } from '../../../sessions/sentences.ts';
import type { Projects } from '../reduce/projects.ts';
import type { Sessions } from '../reduce/sessions.ts';
import { taskIdOf } from '../reduce/tasks.ts';

/** A tool's summary has no length limit. The whole of it stays in the original event. */
const MAX_SENTENCE_LENGTH = 500;

export function activityOf(
  event: SessionEvent,
  at: number,
  projects: Pick<Projects, 'nameOf'>,
  sessions: Pick<Sessions, 'party'>,
): Activity {
  const sentence = sentenceOf(event);

  return {
    // A new database numbers its events from 1 again, so the number alone is not a key.
    key: keyOf('swarmd', `${event.seq}@${at}`),
    id: String(event.seq),
    source: 'swarmd',
    at,
    actor: actorOf(event, sessions),
    type: event.type,
    summary:
      sentence.length > MAX_SENTENCE_LENGTH
        ? `${sentence.slice(0, MAX_SENTENCE_LENGTH)}…`
        : sentence,
    project: projects.nameOf(event.projectId),
    thread: taskIdOf(event) ?? event.sessionId,
    failed: isFailure(event),
    shape: textOf(event, 'hook') === null ? 'daemon event' : 'hook event',
    flags: [],
    evidence: [],
    original: stringifyJson(event),
  };
}

/** The event's `actor` is not used: the daemon guesses it, and credits its own sweeps to a person. */
function actorOf(event: SessionEvent, sessions: Pick<Sessions, 'party'>): Party {
  if (event.sessionId !== null) return sessions.party(event.sessionId);

  const person = event.type === 'resource.reaped' ? null : textOf(event, 'owner');
  return { name: textOf(event, 'by') ?? person ?? 'Swarm daemon' };
}

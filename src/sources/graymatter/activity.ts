import { isProduction, violatesPolicy } from '../../decisions/guardrails.ts';
import type { Activity } from '../../model/activity.ts';
import type { Guardrails } from '../../model/config.ts';
import { keyOf, type Party } from '../../model/item.ts';
import { type SessionEvent, textOf } from '../../sessions/event.ts';
import { sessionEventOf } from '../../sessions/hookEvent.ts';
import * as session from '../../sessions/sentences.ts';
import { isAgent } from './agents/agentState.ts';
import type { BusEvent } from './input.ts';
import { sentenceOf } from './sentence.ts';
import { hasFlag, isFailure, proposalOf } from './tasks/step.ts';

interface ActivityContext {
  timelineId: string;
  actor: Party;
  sentence: string;
  guardrails: Guardrails;
}

const NONE: string[] = [];

export function activityOf(event: BusEvent, context: ActivityContext): Activity {
  const { timelineId, actor, sentence, guardrails } = context;
  const flags = flagsOf(event, guardrails);

  return {
    key: keyOf('graymatter', event.id),
    id: event.id,
    source: 'graymatter',
    at: event.at,
    actor,
    type: event.type,
    summary: event.note ? `${sentence}: ${event.note}` : sentence,
    project: event.project ?? null,
    thread: timelineId,
    failed: isFailure(event) || flags.includes('policy-violation'),
    shape: event.shape,
    flags,
    evidence: event.proof ?? NONE,
    original: event.original,
  };
}

/** An event from a coding agent's hook. `name` is its session's title. */
export function hookActivityOf(heard: BusEvent, event: SessionEvent, name: string): Activity {
  const { id, at, source, original } = heard;

  return {
    key: keyOf('graymatter', id),
    id,
    source: 'graymatter',
    at,
    actor: { name, agentKey: keyOf('graymatter', source.key) },
    type: event.type,
    summary: session.sentenceOf(event),
    project: textOf(event, 'project'),
    thread: source.key,
    failed: session.isFailure(event),
    shape: 'hook event',
    flags: [],
    evidence: [],
    original,
  };
}

/** What a session is called until it has a title. */
export function untitled(event: SessionEvent, sessionId: string): string {
  return `${textOf(event, 'project') ?? 'Session'} ${sessionId.slice(0, 8)}`;
}

/** By what the event says itself, with nothing that earlier events told of its sender or thread. */
export function activityAlone(event: BusEvent, guardrails: Guardrails): Activity {
  const { source, thread } = event;

  if (event.hooked) {
    const hook = sessionEventOf(event, 0);
    return hookActivityOf(event, hook, textOf(hook, 'title') ?? untitled(hook, source.key));
  }

  const name = source.name ?? source.key;
  const actor = isAgent(source) ? { name, agentKey: keyOf('graymatter', source.key) } : { name };

  return activityOf(event, { timelineId: thread, actor, sentence: sentenceOf(event), guardrails });
}

/** In alphabetical order. */
function flagsOf(event: BusEvent, guardrails: Guardrails): string[] {
  if (event.flags === undefined && event.request === undefined) return NONE;

  const proposal = event.request && proposalOf(event);

  return [
    hasFlag(event, 'clock-skew') && 'clock-skew',
    proposal && violatesPolicy(proposal, guardrails) && 'policy-violation',
    proposal && isProduction(proposal, guardrails) && 'production',
    hasFlag(event, 'secret') && 'secret',
  ].filter((flag) => typeof flag === 'string');
}

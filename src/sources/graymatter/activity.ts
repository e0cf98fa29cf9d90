import { isProduction, violatesPolicy } from '../../decisions/guardrails.ts';
import type { Activity } from '../../model/activity.ts';
import type { Guardrails } from '../../model/config.ts';
import { keyOf, type Party } from '../../model/item.ts';
import type { BusEvent } from './input.ts';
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

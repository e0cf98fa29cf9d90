import type { Decision } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';

type Defaulted =
  | 'key'
  | 'source'
  | 'deadline'
  | 'choices'
  | 'heldBecause'
  | 'needsName'
  | 'waitingAgentKeys'
  | 'taskKey'
  | 'thread'
  | 'place'
  | 'delivery'
  | 'ruling'
  | 'ruledRequest'
  | 'alarm';

/** A decision that, unless told otherwise, cannot be answered and has no story yet. */
export function decisionRow(stated: Omit<Decision, Defaulted> & Partial<Decision>): Decision {
  return {
    key: keyOf('graymatter', stated.id),
    source: 'graymatter',
    deadline: null,
    choices: [],
    heldBecause: null,
    needsName: false,
    waitingAgentKeys: [],
    taskKey: null,
    thread: null,
    place: null,
    delivery: null,
    ruling: null,
    ruledRequest: null,
    alarm: null,
    ...stated,
  };
}

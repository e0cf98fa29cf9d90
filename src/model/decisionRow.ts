import type { Decision, RequestCard } from './decision.ts';
import { keyOf } from './item.ts';

/** The parts of a request that not every protocol has. */
export const BLANK_REQUEST: Omit<RequestCard, 'title' | 'asker'> = {
  askerDirectory: null,
  parents: [],
  facts: [],
  exhibits: [],
  criteria: [],
  checks: [],
  productionTarget: null,
  proofClaim: null,
  form: [],
  suggestions: [],
};

type Essential =
  | 'id'
  | 'source'
  | 'origin'
  | 'kind'
  | 'state'
  | 'open'
  | 'revision'
  | 'title'
  | 'asker'
  | 'askedAt'
  | 'arrivedAt';

/** A decision row. By default it has no choices, delivery, ruling or alarm. */
export function decisionRow(stated: Pick<Decision, Essential> & Partial<Decision>): Decision {
  return {
    ...BLANK_REQUEST,
    key: keyOf(stated.source, stated.id),
    requestId: stated.id,
    isRecorded: false,
    version: 0,
    closedAt: null,
    deadline: null,
    choices: [],
    heldBecause: null,
    needsName: false,
    caveats: [],
    remarks: [],
    doubts: [],
    waitingAgentKeys: [],
    taskKey: null,
    thread: null,
    place: null,
    delivery: null,
    environments: [],
    quorum: null,
    digest: stated.revision,
    votes: [],
    ruling: null,
    revocation: null,
    outcome: null,
    reveals: [],
    erased: null,
    canReveal: false,
    canRevoke: false,
    canResend: stated.delivery?.state === 'unconfirmed',
    alarm: null,
    ...stated,
  };
}

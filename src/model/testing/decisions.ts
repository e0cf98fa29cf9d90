import * as v from 'valibot';
import { configSchema } from '../../sources/config.ts';
import type { Answer, Decision } from '../decision.ts';
import { decisionRow } from '../decisionRow.ts';
import { CONNECTING, type Link } from '../link.ts';

export const DEFAULT_GUARDRAILS = v.parse(configSchema, {}).guardrails;

/** An open request to deploy to QA. */
export function aDecision(changes: Partial<Decision> = {}): Decision {
  return decisionRow({
    id: 'deploy-1',
    source: 'graymatter',
    origin: 'bus',
    kind: 'deploy',
    state: 'pending',
    revision: 'first',
    title: 'Deploy rc-6 to loki',
    asker: { name: 'Codex' },
    askerDirectory: 'linked',
    exhibits: [{ kind: 'command', label: 'Command', text: 'make deploy', clipped: false }],
    askedAt: 1_000,
    arrivedAt: 1_000,
    open: true,
    choices: ['approve', 'deny'],
    ...changes,
  });
}

/** An approval of `decision` as it stands, with nothing typed. */
export function anAnswer(decision: Decision, changes: Partial<Answer> = {}): Answer {
  return {
    decisionKey: decision.key,
    revision: decision.revision,
    choice: 'approve',
    text: '',
    picks: [],
    name: '',
    typedTarget: '',
    acceptsClipped: false,
    proof: null,
    ...changes,
  };
}

/** A live link with nobody signed in. */
export function aLink(changes: Partial<Link> = {}): Link {
  return {
    ...CONNECTING,
    key: 'graymatter',
    id: 'graymatter',
    source: 'graymatter',
    name: 'GrayMatter',
    state: 'live',
    since: 0,
    heardAt: null,
    behind: false,
    identity: null,
    gaps: [],
    refusals: [],
    evictions: [],
    ...changes,
  };
}

import type { Action } from '../../../model/action.ts';
import type { Decision } from '../../../model/decision.ts';

/** The key of the decision that an action is about, if it is about one. */
export function subjectOf(action: Action): string | undefined {
  if (action.type === 'answer') return action.answer.decisionKey;
  return 'decisionKey' in action ? action.decisionKey : undefined;
}

/** The route below a request, and the body, that do this on the server. */
export function callFor(action: Action, decision: Decision): [route: string, body: object] | null {
  switch (action.type) {
    case 'answer': {
      const { choice, revision, text, typedTarget, name, picks } = action.answer;
      const { acceptsClipped, proofArchive, assertion } = action.answer;
      const standing = choice === 'approve' ? action.answer.standing : undefined;
      const words = { reason: text, target: typedTarget, name, picks };
      const evidence = { acceptsClipped, proofArchive, assertion };

      return ['votes', { choice, revision, ...words, ...evidence, standing }];
    }
    case 'resend-answer':
      return ['resend', {}];
    case 'revoke':
      return ['revocation', { reason: action.reason, name: action.name }];
    case 'acknowledge-alarm': {
      // An alarm that only this browser knows of is acknowledged here.
      if (!decision.isRecorded) return null;

      return [
        'acknowledgement',
        { seenAt: action.seenAt ?? decision.alarm?.at, name: action.name },
      ];
    }
    default:
      return null;
  }
}

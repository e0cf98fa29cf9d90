import type { ReactNode } from 'react';
import { isSameName, needsServer, policyOfDecision } from '../../../decisions/policy.ts';
import type { Decision } from '../../../model/decision.ts';
import { useConfig } from '../../../store/config.ts';
import { Status } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

/** Who has approved an open request, and who is still needed. */
export function Approvals({ decision }: { decision: Decision }): ReactNode {
  const { open, choices, quorum, votes } = decision;
  const policy = policyOfDecision(decision, useConfig().guardrails);

  const given = votes.filter(({ waiting }) => waiting);
  const barred = quorum?.barredAskers ?? [];
  const isPlain = !needsServer(policy) && barred.length === 0 && !quorum?.warning;

  if (!open || !choices.includes('approve') || isPlain) return null;

  const left = quorum?.candidates?.filter((name) => !given.some(({ by }) => isSameName(by, name)));
  const more = Math.max(policy.approvals - given.length, 1);

  const needs = [
    given.length > 0
      ? `Needs ${more} more`
      : `Needs ${more === 1 ? 'one approval' : `${more} approvals`}`,
    policy.passkey ? ' by passkey' : '',
    left?.length ? `, from ${left.join(left.length > more ? ' or ' : ' and ')}.` : '.',
    barred.length > 0
      ? ` It was asked for by ${barred.join(', as ')}, whose approval does not count.`
      : '',
  ];

  return (
    <div
      role="status"
      data-approvals={`${given.length}/${policy.approvals}`}
      className="wrap-anywhere flex flex-col pb-2"
    >
      {given.map(({ by, reason }) => (
        <Status key={by} signal="done">
          <Revealed text={`${by} has approved${reason ? `: ${reason}` : '.'}`} />
        </Status>
      ))}
      <Status signal="needs-you">
        <Revealed text={needs.join('')} />
      </Status>
      {quorum?.warning && <Caution>This cannot get enough approvals yet. {quorum.warning}</Caution>}
    </div>
  );
}

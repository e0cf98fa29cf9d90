import type { ReactNode } from 'react';
import { PRODUCTION, policyFor } from '../../decisions/policy.ts';
import type { Policy } from '../../decisions/record.ts';
import { useConfig } from '../../store/config.ts';
import { Facts } from '../../ui/Facts.tsx';

/** The rules in force. They come from the configuration file, and the page cannot change them. */
export function GuardrailSettings(): ReactNode {
  const { guardrails } = useConfig();
  const { environments, allowedTargets } = guardrails;

  const others = Object.keys(environments)
    .map((name) => name.toLowerCase())
    .filter((name) => name !== PRODUCTION);
  const targets = Object.entries(allowedTargets).map(
    ([agent, hosts]) => `${agent} only to ${listed(hosts) ?? 'no host'}`,
  );

  return (
    <Facts
      facts={[
        { label: 'Production approvers', value: describe(policyFor(true, guardrails)) },
        ...others.map((name) => ({
          label: `Approvers of ${name}`,
          value: describe(policyFor(false, guardrails, [name])),
        })),
        { label: 'Production needs a proof', value: guardrails.requireProof ? 'yes' : 'no' },
        { label: 'Not production', value: listed(guardrails.nonProduction) ?? 'no environment' },
        { label: 'Never in production', value: listed(guardrails.neverProduction) ?? 'no agent' },
        { label: 'Allowed targets', value: targets.join('; ') || 'any' },
      ]}
    />
  );
}

function describe({ approvals, approvers, role, passkey, selfApproval }: Policy): string {
  const who =
    approvers?.join(', ') ??
    (role === null ? 'any approver' : `an admin, or on another bus anyone with ${role}`);

  return [
    who,
    approvals > 1 && `${approvals} approvals`,
    passkey && 'by passkey',
    selfApproval === false && 'never the asker',
  ]
    .filter(Boolean)
    .join('; ');
}

function listed(names: string[]): string | null {
  return names.join(', ') || null;
}

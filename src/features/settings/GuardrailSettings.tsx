import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { Facts } from '../../ui/Facts.tsx';

/** The rules in force. They come from the configuration file, and the page cannot change them. */
export function GuardrailSettings(): ReactNode {
  const { guardrails } = useConfig();
  const { releaseOwners, productionRole, allowedTargets } = guardrails;

  const approvers = listed(releaseOwners) ?? `anyone signed in with ${productionRole}`;
  const targets = Object.entries(allowedTargets).map(
    ([agent, hosts]) => `${agent} only to ${listed(hosts) ?? 'no host'}`,
  );

  return (
    <Facts
      facts={[
        { label: 'Production approvers', value: approvers },
        { label: 'Production needs a proof', value: guardrails.requireProof ? 'yes' : 'no' },
        { label: 'Not production', value: listed(guardrails.nonProduction) ?? 'no environment' },
        { label: 'Never in production', value: listed(guardrails.neverProduction) ?? 'no agent' },
        { label: 'Allowed targets', value: targets.join('; ') || 'any' },
      ]}
    />
  );
}

function listed(names: string[]): string | null {
  return names.join(', ') || null;
}

import type { ReactNode } from 'react';
import { NOT_CHECKED } from '../../../chio/explain.ts';
import { environmentLines } from '../../../chio/keys.ts';
import type { Gap } from '../../../chio/verdict.ts';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Verbatim } from '../../../ui/Verbatim.tsx';
import { isSame, trustOf } from '../trust/keyring.ts';
import type { Result } from '../workbench.ts';

export function NotChecked({ gaps, result }: { gaps: Gap[]; result: Result }): ReactNode {
  const command = chioCommand(gaps, result);

  return (
    <Section title="Not checked here">
      <ul className="flex flex-col gap-1">
        {gaps.map((gap) => (
          <li key={gap}>
            <Status signal="warning">{NOT_CHECKED[gap]}</Status>
          </li>
        ))}
      </ul>

      <p className="mt-3 mb-1.5 flex flex-wrap items-center justify-between gap-2 text-muted">
        Chio’s own command checks the rest. Fill in what stands in angle brackets.
        <CopyButton text={command} />
      </p>
      <Verbatim text={command} />
    </Section>
  );
}

/** Only keys that the reviewer trusts go into it, and no text of the bundle's. */
function chioCommand(gaps: Gap[], { keys, signers }: Result): string {
  const used = keys.filter((key) => signers.some((signer) => isSame(signer, key)));

  return [
    ...environmentLines(trustOf(used)),
    ...(gaps.includes('receipt-signatures')
      ? ['CHIO_PROOF_ROOM_TRUSTED_RECEIPT_KERNEL_KEYS=<kernel key>']
      : []),
    'chio proof verify <bundle>',
  ].join(' \\\n');
}

import type { ReactNode } from 'react';
import { type FactLine, Facts } from '../../../ui/Facts.tsx';
import { formatCount } from '../../../ui/format.ts';
import { type Signal, Status } from '../../../ui/Status.tsx';
import type { SignedFile } from './signedFile.ts';

const VERDICTS = {
  verified: { signal: 'done', word: 'Verified' },
  incomplete: { signal: 'warning', word: 'Unknown signer' },
  rejected: { signal: 'failed', word: 'Rejected' },
} satisfies Record<string, { signal: Signal; word: string }>;

const UNKNOWN_SIGNER =
  'Nothing in it was changed after it was signed, but this console does not know the key. Anyone can make a key, so compare it with the one at that server’s .well-known/jwks.json.';

export function SignedFileView({ file }: { file: SignedFile }): ReactNode {
  const fault = faultIn(file);
  const signed = file.signer === null ? 'incomplete' : 'verified';
  const verdict = fault === null ? signed : 'rejected';
  const { signal, word } = VERDICTS[verdict];

  return (
    <section
      data-verdict={verdict}
      className="flex flex-col gap-3 rounded-l-3xl border-frame-alt border-l-16 bg-panel p-4 sm:p-6"
    >
      <h2 className="font-display text-title uppercase">
        <Status signal={signal}>
          {file.kind === 'audit' ? 'Audit trail' : 'Receipt'}: {word}
        </Status>
      </h2>
      <p className="max-w-prose">
        {fault ??
          (file.signer === null
            ? UNKNOWN_SIGNER
            : 'Nothing in it was changed after it was signed.')}
      </p>
      <Facts
        facts={[
          { label: 'File', value: file.name, mono: true },
          { label: 'Signed by', value: fault === null ? file.signer : null },
          { label: 'Key', value: file.key, mono: true },
          ...factsOf(file),
        ]}
      />
    </section>
  );
}

function faultIn(file: SignedFile): string | null {
  if (file.kind === 'audit') return file.verdict.isIntact ? null : file.verdict.reason;
  return file.claims ? null : 'It was changed, or it is not a Swarmdeck receipt.';
}

function factsOf(file: SignedFile): FactLine[] {
  if (file.kind === 'audit') {
    if (!file.verdict.isIntact) return [];

    return [
      { label: 'Entries', value: formatCount(file.verdict.entries) },
      { label: 'Exported', value: file.verdict.exportedAt },
    ];
  }

  if (file.claims === undefined) return [];

  const { sub, state, by, approvers, reason, iat, exp, digest } = file.claims;

  return [
    { label: 'Request', value: sub, mono: true },
    { label: 'Ruling', value: `${state} by ${approvers.join(', ') || by}` },
    { label: 'Reason', value: reason || null },
    { label: 'Signed', value: new Date(iat * 1000).toJSON() },
    {
      label: 'Covers a run until',
      value: state === 'approved' ? new Date(exp * 1000).toJSON() : null,
    },
    { label: 'Content digest', value: digest, mono: true },
  ];
}

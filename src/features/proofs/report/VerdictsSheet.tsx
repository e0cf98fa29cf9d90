import type { ReactNode } from 'react';
import { Facts } from '../../../ui/Facts.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { isAsPinned, tally } from '../verdict/tally.ts';
import { bundleName, VERDICTS } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { keyLine, timeLine } from './BundleSheet.tsx';
import { reasonsFor } from './savedReport.ts';

/** A plain table, because the one on screen shows its first rows only and stacks on narrow paper. */
export function VerdictsSheet({ results }: { results: Result[] }): ReactNode {
  const [first] = results;
  if (!first) return null;

  const signers = new Map(
    results.flatMap((result) => result.signers).map((signer) => [signer.role + signer.key, signer]),
  );
  const keyLines = [...signers.values()].map((signer) => keyLine(signer, first));

  return (
    <>
      <h1 className="font-display text-title uppercase">
        Chio proofs: {formatCount(results.length)} bundles
      </h1>
      <p>{tally(results)}</p>

      <table className="w-full text-left">
        <thead>
          <tr className="border-b *:py-1 *:pr-4">
            <th className="w-1/3">Bundle</th>
            <th>Verdict</th>
            <th>Reason</th>
          </tr>
        </thead>
        <tbody>
          {results.map((result) => (
            <Row key={result.bundle.path} result={result} />
          ))}
        </tbody>
      </table>

      <Facts facts={[timeLine(first), ...keyLines]} />
    </>
  );
}

function Row({ result }: { result: Result }): ReactNode {
  const { verdict, bundle } = result;
  const lines = [
    ...(verdict.verdict === 'verified' ? ['Every check passed'] : reasonsFor(verdict)),
    ...(bundle.pin && !isAsPinned(result) ? ['NOT AS PINNED'] : []),
    ...bundle.notes,
  ];

  return (
    <tr className="break-inside-avoid border-b align-top *:py-1 *:pr-4">
      <td className="wrap-anywhere">
        <Revealed text={bundleName(result)} />
      </td>
      <td className="font-bold">{VERDICTS[verdict.verdict].word}</td>
      <td className="wrap-anywhere">
        {lines.map((line) => (
          <p key={line}>
            <Revealed text={line} />
          </p>
        ))}
      </td>
    </tr>
  );
}

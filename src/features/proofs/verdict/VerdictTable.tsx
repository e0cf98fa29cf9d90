import type { ReactNode } from 'react';
import { isTestKey } from '../../../chio/keys.ts';
import { Button } from '../../../ui/Button.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { changeQueryString } from '../../../ui/url.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { InsecureOrigin } from '../open/InsecureOrigin.tsx';
import { Printed } from '../report/Printed.tsx';
import { VerdictsSheet } from '../report/VerdictsSheet.tsx';
import { type Column, Table } from '../Table.tsx';
import { bundleName, VERDICTS } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { Sentence, VerdictTags } from './Banner.tsx';
import { Clock } from './Clock.tsx';
import { Notes } from './Notes.tsx';
import { isAsPinned, tally } from './tally.ts';
import { UnknownSigners } from './UnknownSigners.tsx';

export function VerdictTable({ results }: { results: Result[] }): ReactNode {
  const [first] = results;
  const hasTestKey = results.some(({ signers }) => signers.some(({ key }) => isTestKey(key)));

  const columns: Column<Result>[] = [
    { title: 'Bundle', cell: (result) => <Name result={result} index={results.indexOf(result)} /> },
    { title: 'Verdict', cell: (result) => <Word result={result} /> },
    { title: 'Reason', cell: (result) => <Reason result={result} /> },
  ];
  if (results.some(({ bundle }) => bundle.pin)) {
    columns.push({ title: 'Expected', cell: (result) => <AgainstPin result={result} /> });
  }

  return (
    <Section title={`${formatCount(results.length)} bundles`}>
      <div role="status" className="mb-2 flex flex-col gap-1">
        <p>{tally(results)}</p>
        {hasTestKey && (
          <Caution>Published test keys were used here: anyone can sign with them.</Caution>
        )}
        <InsecureOrigin />
      </div>
      <UnknownSigners results={results} />

      <Table
        label="Verdicts"
        rows={results}
        columns={columns}
        atFirst={200}
        attributesOf={({ verdict }) => ({ 'data-verdict': verdict.verdict })}
      />
      <div className="mt-4 flex flex-wrap items-start justify-between gap-4">
        <div className="w-80 max-w-full">{first && <Clock result={first} />}</div>
        <Button onClick={() => print()}>Print</Button>
      </div>

      <Printed>
        <VerdictsSheet results={results} />
      </Printed>
    </Section>
  );
}

function Name({ result, index }: { result: Result; index: number }): ReactNode {
  return (
    <button
      type="button"
      className="link text-left max-sm:min-h-11 sm:min-w-28"
      onClick={() => changeQueryString({ bundle: `${index}` })}
    >
      <Revealed text={bundleName(result)} />
    </button>
  );
}

function Word({ result }: { result: Result }): ReactNode {
  const { word, signal } = VERDICTS[result.verdict.verdict];

  return (
    <Status signal={signal} className="whitespace-nowrap">
      {word}
    </Status>
  );
}

function Reason({ result }: { result: Result }): ReactNode {
  const { verdict } = result;

  return (
    <div className="flex flex-wrap items-start gap-x-2 gap-y-1">
      <VerdictTags result={result} />
      {verdict.verdict === 'rejected' && <Sentence text={verdict.refusal.sentence} />}
      {verdict.verdict === 'incomplete' && `Not checked: ${verdict.gaps.join(', ')}`}
      {verdict.verdict === 'verified' && <span className="text-muted">Every check passed</span>}
      <Notes result={result} />
    </div>
  );
}

/** Never green, so that an expected rejection is not mistaken for a pass. */
function AgainstPin({ result }: { result: Result }): ReactNode {
  const { pin } = result.bundle;
  if (!pin) return <span className="text-muted">Nothing pinned</span>;

  return isAsPinned(result) ? (
    <Status signal="done" tone="muted" className="whitespace-nowrap">
      As pinned
    </Status>
  ) : (
    <>
      <Status signal="warning">Not as pinned</Status>
      <div className="text-muted">
        <Revealed text={pin.failure ?? pin.verdict} />
      </div>
    </>
  );
}

import type { ReactNode } from 'react';
import { unwrapped } from '../../../chio/failureCodes.ts';
import type { NegativeCaseResult } from '../../../chio/run.ts';
import { Section } from '../../../ui/Section.tsx';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { FileLink } from '../explore/FileLink.tsx';
import { type Column, Table } from '../Table.tsx';
import { titled } from '../wording.ts';
import type { Result } from '../workbench.ts';

const OUTCOMES: Record<NegativeCaseResult['outcome'], { word: string; signal: Signal }> = {
  'failed as stated': { word: 'Fails as stated', signal: 'done' },
  'not as stated': { word: 'Not as stated', signal: 'failed' },
  'not checked': { word: 'Not checked', signal: 'warning' },
};

export function NegativeCases({ result }: { result: Result }): ReactNode {
  if (result.negativeCases.length === 0) return null;

  const columns: Column<NegativeCaseResult>[] = [
    {
      title: 'Case',
      cell: ({ id, path }) => (
        <div className="md:w-72">
          <FileLink path={path} label={id} result={result} />
        </div>
      ),
    },
    { title: 'Result', cell: ({ outcome }) => <Outcome outcome={outcome} /> },
    {
      title: 'Fails with',
      mono: true,
      cell: ({ sentence }) => (sentence ? unwrapped(sentence) : '(nothing)'),
    },
  ];

  return (
    <Section title={titled('Negative cases', result)}>
      <p className="mb-2 text-muted">
        The export carries these broken copies on purpose. Each must fail, for the reason that its
        manifest states.
      </p>
      <Table
        label="Negative cases"
        rows={result.negativeCases}
        columns={columns}
        attributesOf={({ outcome }) => ({ 'data-negative': outcome })}
      />
    </Section>
  );
}

/** Never green, so that an expected failure is not mistaken for a pass. */
function Outcome({ outcome }: Pick<NegativeCaseResult, 'outcome'>): ReactNode {
  const { word, signal } = OUTCOMES[outcome];

  return (
    <Status
      signal={signal}
      tone={signal === 'done' ? 'muted' : undefined}
      className="whitespace-nowrap"
    >
      {word}
    </Status>
  );
}

import type { ReactNode } from 'react';
import { explain } from '../../../chio/explain.ts';
import type { Refusal } from '../../../chio/refusal.ts';
import { type FactLine, Facts } from '../../../ui/Facts.tsx';
import { Section } from '../../../ui/Section.tsx';
import { FileLink } from '../explore/FileLink.tsx';
import type { Result } from '../workbench.ts';
import { UnknownSigners } from './UnknownSigners.tsx';

/** Long values are cut short. The file itself shows them in full. */
const MAX_VALUE_LENGTH = 600;

function clipped(value: string | undefined): string | undefined {
  if (value === '') return '(nothing)';
  if (!value || value.length <= MAX_VALUE_LENGTH) return value;
  return `${value.slice(0, MAX_VALUE_LENGTH)}… (cut short)`;
}

export function faultFacts({ field, expected, actual }: Refusal): FactLine[] {
  return [
    { label: 'Field', value: field, mono: true },
    { label: 'Expected', value: clipped(expected), mono: true },
    { label: 'Found', value: clipped(actual), mono: true },
  ];
}

export function Fault({ refusal, result }: { refusal: Refusal; result: Result }): ReactNode {
  const { artifact } = refusal;

  return (
    <Section title="Where it fails">
      <Facts
        facts={[
          { label: 'File', value: artifact && <FileLink path={artifact} result={result} /> },
          ...faultFacts(refusal),
          { label: 'What to do', value: explain(refusal).advice },
        ]}
      />
      {refusal.kind === 'untrusted' && <UnknownSigners results={[result]} />}
    </Section>
  );
}

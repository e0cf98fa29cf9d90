import type { ReactNode } from 'react';
import type { BundleFiles } from '../../../chio/envelope/layout.ts';
import { reportOf } from '../../../chio/verdict.ts';
import { Section } from '../../../ui/Section.tsx';
import { Tabs } from '../../../ui/Tabs.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { SwarmReport } from '../report/SwarmReport.tsx';
import { titled } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { BudgetLedger } from './BudgetLedger.tsx';
import { FileList, OpenFile } from './Files.tsx';
import { JoinList } from './JoinDetail.tsx';

const TABS = [
  { value: 'report', label: 'Report' },
  { value: 'budget', label: 'Budget' },
  { value: 'joins', label: 'Joins' },
  { value: 'files', label: 'Files' },
] as const;

export function Ledgers({ files, result }: { files: BundleFiles; result: Result }): ReactNode {
  const report = reportOf(result.verdict);
  const wanted = useQueryString().get('show');

  const tabs = TABS.filter(({ value }) => value !== 'report' || report);
  const fallback = result.swarm.pool ? tabs[0]?.value : undefined;
  const shown = tabs.find(({ value }) => value === wanted)?.value ?? fallback ?? 'files';

  return (
    <Section title={titled('Contents', result)}>
      <Tabs
        label="Contents"
        className="mb-3"
        options={tabs}
        value={shown}
        onChange={(show) => changeQueryString({ show }, { replace: true })}
      />

      {shown === 'report' && report && <SwarmReport report={report} result={result} />}
      {shown === 'budget' && <BudgetLedger result={result} />}
      {shown === 'joins' && <JoinList result={result} />}
      {shown === 'files' && <FileList files={files} result={result} />}
      <OpenFile files={files} result={result} />
    </Section>
  );
}

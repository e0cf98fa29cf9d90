import type { ReactNode } from 'react';
import { Section } from '../../ui/Section.tsx';
import { BudgetSummary } from './explore/BudgetSummary.tsx';
import { Explorer } from './explore/Explorer.tsx';
import { Ledgers } from './explore/Ledgers.tsx';
import { BundleSheet } from './report/BundleSheet.tsx';
import { Printed } from './report/Printed.tsx';
import { Banner } from './verdict/Banner.tsx';
import { Checklist } from './verdict/Checklist.tsx';
import { Fault } from './verdict/Fault.tsx';
import { NegativeCases } from './verdict/NegativeCases.tsx';
import { NotChecked } from './verdict/NotChecked.tsx';
import { TrustAndClock } from './verdict/TrustAndClock.tsx';
import { titled } from './wording.ts';
import type { Result } from './workbench.ts';

export function BundleView({ result }: { result: Result }): ReactNode {
  const { verdict, swarm } = result;

  return (
    <>
      <Banner result={result} />

      {/* On a phone the cause comes first, then the checks, then the drawing. */}
      <div className="grid items-start gap-x-6 lg:grid-cols-[20rem_minmax(0,1fr)] lg:grid-rows-[auto_1fr]">
        <div className="min-w-0 not-empty:mb-5 lg:col-start-2">
          {verdict.verdict === 'rejected' && <Fault refusal={verdict.refusal} result={result} />}
          {verdict.verdict === 'incomplete' && <NotChecked gaps={verdict.gaps} result={result} />}
        </div>

        <div className="mb-5 flex min-w-0 flex-col gap-5 lg:col-start-1 lg:row-span-2 lg:row-start-1">
          <Section title="Checks, in order">
            <Checklist result={result} />
          </Section>
          <Section title="Trust and clock">
            <TrustAndClock result={result} />
          </Section>
          {swarm.pool && (
            <Section title={titled('Budget', result)}>
              <BudgetSummary pool={swarm.pool.record} />
            </Section>
          )}
        </div>

        <div className="flex min-w-0 flex-col gap-5 lg:col-start-2">
          {swarm.graph && <Explorer graph={swarm.graph.record} result={result} />}
          {'files' in result.bundle && <Ledgers files={result.bundle.files} result={result} />}
          <NegativeCases result={result} />
        </div>
      </div>

      <Printed>
        <BundleSheet result={result} />
      </Printed>
    </>
  );
}

import type { ReactNode } from 'react';
import { TREND_DAYS } from '../../../decisions/trends.ts';
import { Button } from '../../../ui/Button.tsx';
import { lazy, Suspense } from '../../../ui/lazy.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Loading } from '../../../ui/states.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';

const TrendCharts = lazy(() => import('./TrendCharts.tsx'));

/** Folded until it is asked for, since the server reads every recent record to count them. */
export function Trends(): ReactNode {
  const isShown = useQueryString().get('show') === 'trends';

  return (
    <Section
      title="Trends"
      detail={`${TREND_DAYS} days`}
      aside={
        <Button
          small
          tone="quiet"
          aria-expanded={isShown}
          onClick={() => changeQueryString({ show: isShown ? null : 'trends' }, { replace: true })}
        >
          {isShown ? 'Hide charts' : 'Show charts'}
        </Button>
      }
    >
      <Suspense fallback={<Loading />}>{isShown && <TrendCharts />}</Suspense>
    </Section>
  );
}

import { type ReactNode, useEffect } from 'react';
import { Button } from '../../ui/Button.tsx';
import { preloadGraph } from '../../ui/graph/index.ts';
import { useQueryString } from '../../ui/url.ts';
import { BundleView } from './BundleView.tsx';
import { Progress, Stopped } from './open/Progress.tsx';
import { clearSelection } from './open/selection.ts';
import { Toolbar } from './open/Toolbar.tsx';
import { Welcome } from './open/Welcome.tsx';
import { VerdictTable } from './verdict/VerdictTable.tsx';
import { prepare, type Result, useWorkbench } from './workbench.ts';

export function ProofsView(): ReactNode {
  const phase = useWorkbench((workbench) => workbench.phase);

  // With these in hand, the view goes on working if the network is cut.
  useEffect(() => {
    prepare();
    preloadGraph();
  }, []);

  if (phase.kind === 'empty') return <Welcome />;

  return (
    <div className="flex max-w-[120rem] flex-col gap-4">
      <Toolbar />
      {phase.kind === 'working' && <Progress work={phase.work} />}
      {phase.kind === 'stopped' && <Stopped because={phase.because} />}
      {phase.kind === 'done' && <Results results={phase.results} />}
    </div>
  );
}

function Results({ results }: { results: Result[] }): ReactNode {
  const chosen = useQueryString().get('bundle');
  const isOneOfMany = results.length > 1;
  const result = isOneOfMany ? results[Number(chosen ?? Number.NaN)] : results[0];
  if (!result) return <VerdictTable results={results} />;

  return (
    <>
      {isOneOfMany && (
        <Button
          small
          tone="quiet"
          className="self-start"
          onClick={() => clearSelection({ replace: false })}
        >
          All {results.length} verdicts
        </Button>
      )}
      <BundleView key={chosen} result={result} />
    </>
  );
}

import { type ReactNode, useEffect } from 'react';
import { Button } from '../../ui/Button.tsx';
import { preloadGraph } from '../../ui/graph/index.ts';
import { useQueryString } from '../../ui/url.ts';
import { SignedFileView } from './audit/SignedFileView.tsx';
import { BundleView } from './BundleView.tsx';
import { Progress, Stopped } from './open/Progress.tsx';
import { clearSelection } from './open/selection.ts';
import { Toolbar } from './open/Toolbar.tsx';
import { Welcome } from './open/Welcome.tsx';
import { VerdictTable } from './verdict/VerdictTable.tsx';
import { prepare, useWorkbench } from './workbench.ts';

export function ProofsView(): ReactNode {
  const phase = useWorkbench((workbench) => workbench.phase);
  const chosen = useQueryString().get('bundle');

  // Preloaded, so that the view keeps working offline.
  useEffect(() => {
    prepare();
    preloadGraph();
  }, []);

  if (phase.kind === 'empty') return <Welcome />;

  const results = phase.kind === 'done' ? phase.results : [];
  const shown = results.length > 1 ? results[Number(chosen ?? Number.NaN)] : results[0];

  return (
    <div className="flex max-w-view flex-col gap-4">
      <Toolbar>
        {results.length > 1 && shown && (
          <Button small tone="quiet" onClick={() => clearSelection({ replace: false })}>
            All {results.length} verdicts
          </Button>
        )}
      </Toolbar>
      {phase.kind === 'working' && <Progress work={phase.work} />}
      {phase.kind === 'stopped' && <Stopped because={phase.because} />}
      {phase.kind === 'signed' && <SignedFileView file={phase.file} />}
      {phase.kind === 'done' && !shown && <VerdictTable results={results} />}
      {shown && <BundleView key={chosen} result={shown} />}
    </div>
  );
}

import type { ReactNode } from 'react';
import { FLAWS } from '../../../chio/mint/flawList.ts';
import { Button } from '../../../ui/Button.tsx';
import { openSamples, type SampleName } from '../workbench.ts';
import { clearSelection } from './selection.ts';

export function Samples({ onOpen }: { onOpen?: () => void }): ReactNode {
  function open(...names: SampleName[]): void {
    onOpen?.();
    clearSelection();
    void openSamples(names);
  }

  return (
    <div className="@container flex flex-col gap-3">
      <p className="text-muted">
        A small release, signed here and now with test keys that are trusted for samples only. An
        export adds a signed manifest and negative cases.
      </p>
      <div className="flex flex-wrap gap-2">
        <Button onClick={() => open('valid')}>Load a sample</Button>
        <Button onClick={() => open('export')}>Load an export</Button>
        <Button tone="quiet" onClick={() => open('valid', ...FLAWS.map(({ name }) => name))}>
          All {FLAWS.length + 1} at once
        </Button>
      </div>

      <p className="text-muted">Or try a sample with one fault. All of its signatures are valid.</p>
      <ul className="grid @lg:grid-cols-2 gap-x-6">
        {FLAWS.map(({ name, title }) => (
          <li key={name} className="border-rule border-b">
            <button
              type="button"
              className="link min-h-11 w-full text-left sm:min-h-8"
              onClick={() => open(name)}
            >
              {title}
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

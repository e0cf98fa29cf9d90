import type { ReactNode } from 'react';
import type { Exhibit } from '../../../model/decision.ts';
import { lineEndWarning } from '../../../ui/blankSpace.ts';
import { lazy, Suspense } from '../../../ui/lazy.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Revealed, Verbatim } from '../../../ui/Verbatim.tsx';
import { ChangeList } from './ChangeList.tsx';
import { changesInPatch, wholeReplacement } from './changes.ts';

const Diff = lazy(() => import('./Diff.tsx'));

export function Exhibits({ exhibits }: { exhibits: Exhibit[] }): ReactNode {
  return exhibits.map((exhibit, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: labels may repeat, and exhibits hold no state
    <figure key={index} data-exhibit={exhibit.kind} className="flex min-w-0 flex-col gap-1">
      <figcaption
        className={
          index === 0 && exhibit.kind === 'command' ? 'sr-only' : 'wrap-anywhere text-muted'
        }
      >
        <Revealed text={exhibit.kind === 'diff' ? exhibit.path : exhibit.label} />
      </figcaption>
      <Content exhibit={exhibit} />
    </figure>
  ));
}

function Content({ exhibit }: { exhibit: Exhibit }): ReactNode {
  if (exhibit.kind === 'diff') {
    // Both texts stand whole until the comparison loads, so nothing is ever approved unseen.
    return (
      <Suspense fallback={<ChangeList changes={wholeReplacement(exhibit)} />}>
        <Diff before={exhibit.before} after={exhibit.after} />
      </Suspense>
    );
  }

  const { kind, text } = exhibit;
  const warning = kind === 'command' && lineEndWarning(text);

  return (
    <>
      {kind === 'patch' ? (
        <ChangeList changes={changesInPatch(text)} />
      ) : (
        // Opening an address that a command would call might do what the command does.
        <Verbatim text={text} linked={kind !== 'command'} />
      )}
      {warning && <Caution>{warning}</Caution>}
      {exhibit.clipped && <Caution>Clipped: the source gave only this part of the text.</Caution>}
    </>
  );
}

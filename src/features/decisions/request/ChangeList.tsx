import clsx from 'clsx';
import type { ReactNode } from 'react';
import { hasHiddenCharacters } from '../../../ui/hiddenCharacters.ts';
import { Caution } from '../../../ui/states.tsx';
import { Exact } from '../../../ui/Verbatim.tsx';
import { type Change, lineByLine, remarksOn } from './changes.ts';

/** A sign and a border style also mark the change, for those who cannot tell red from green. */
const FATES: Record<Change['fate'], { sign: string; spoken: string; look: string }> = {
  kept: { sign: '', spoken: 'Unchanged:', look: 'border-panel text-muted' },
  removed: { sign: '−', spoken: 'Removed:', look: 'border-bad border-dotted bg-bad/15' },
  added: { sign: '+', spoken: 'Added:', look: 'border-good bg-good/15' },
  heading: { sign: '', spoken: '', look: 'border-panel font-bold text-muted' },
};

export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  return (
    <>
      <div dir="ltr" data-lines className="bg-panel py-2 font-mono">
        {lineByLine(changes).map(({ fate, text }, index) => (
          <div
            // biome-ignore lint/suspicious/noArrayIndexKey: lines may repeat, and hold no state
            key={index}
            data-change={fate}
            className={clsx('relative flex border-l-4 pr-3', FATES[fate].look)}
          >
            <span aria-hidden="true" className="w-6 shrink-0 select-none text-center">
              {FATES[fate].sign}
            </span>
            <span className="sr-only select-none">{FATES[fate].spoken}</span>
            <pre className="wrap-anywhere min-w-0 whitespace-pre-wrap">
              <Exact text={text} />
            </pre>
          </div>
        ))}
        {changes.length === 0 && <p className="px-3 font-sans text-muted">The text is empty.</p>}
      </div>
      {remarksOn(changes).map((remark) => (
        <Caution key={remark}>{remark}</Caution>
      ))}
      {changes.some((change) => hasHiddenCharacters(change.text)) && (
        <Caution>This edit holds invisible characters, shown here as escapes.</Caution>
      )}
    </>
  );
}

import { type ReactNode, useMemo, useRef } from 'react';
import { masksIn } from '../../../decisions/decision.ts';
import { Status } from '../../../ui/Status.tsx';
import { Problem } from '../../../ui/states.tsx';
import { requestText } from '../request/requestText.ts';
import type { Revealing } from './useReveal.ts';
import { useUnseenLines } from './useUnseenLines.ts';

/** What a person who is about to answer has not read: lines out of sight, and masked values. */
export function ReadingNotes({ revealing }: { revealing: Revealing }): ReactNode {
  const { shown, isRevealed, error, toggle } = revealing;
  const notes = useRef<HTMLDivElement>(null);
  const text = useMemo(() => requestText(shown), [shown]);
  const masks = useMemo(() => masksIn(shown), [shown]);
  const unseen = useUnseenLines(notes, text);

  return (
    <div ref={notes} className="flex flex-wrap items-center gap-x-4 pb-2 empty:hidden">
      {unseen.count > 0 && (
        <button
          type="button"
          data-unseen={unseen.count}
          onClick={unseen.show}
          className="min-h-6 max-sm:min-h-11"
        >
          <Status signal="warning">
            <span className="underline underline-offset-4">
              {unseen.count} more {unseen.count === 1 ? 'line' : 'lines'} to read
            </span>
          </Status>
        </button>
      )}
      {isRevealed && <span className="ml-auto text-muted">Secrets are showing</span>}
      {!isRevealed && masks > 0 && (
        <span data-masked={masks} className="ml-auto text-muted">
          {masks} masked {masks === 1 ? 'value' : 'values'}
        </span>
      )}
      {(isRevealed || (masks > 0 && shown.canReveal)) && (
        <button type="button" onClick={toggle} className="link min-h-6 max-sm:min-h-11">
          {isRevealed ? 'Hide' : 'Reveal'}
        </button>
      )}
      {error && <Problem className="basis-full">{error}</Problem>}
    </div>
  );
}

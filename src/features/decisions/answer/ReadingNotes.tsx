import { type ReactNode, useMemo, useRef } from 'react';
import type { RequestCard } from '../../../model/decision.ts';
import { countMasks } from '../../../protocol/mask/marks.ts';
import { Status } from '../../../ui/Status.tsx';
import { requestText } from '../request/requestText.ts';
import { useUnseenLines } from './useUnseenLines.ts';

/** What a person who is about to answer has not read: lines out of sight, and masked values. */
export function ReadingNotes({ request }: { request: RequestCard }): ReactNode {
  const notes = useRef<HTMLDivElement>(null);
  const text = useMemo(() => requestText(request), [request]);
  const masks = useMemo(() => countMasks(text), [text]);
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
      {masks > 0 && (
        <span data-masked={masks} className="ml-auto text-muted">
          {masks} masked {masks === 1 ? 'value' : 'values'}
        </span>
      )}
    </div>
  );
}

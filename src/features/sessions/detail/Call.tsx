import clsx from 'clsx';
import { memo, type ReactNode, useState } from 'react';
import { type CallEntry, isOpen } from '../../../sessions/transcriptEntries.ts';
import { Fetched } from '../../../ui/Fetched.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Age } from '../../related/index.ts';
import { useStoredParts } from './address.ts';
import { CALL_STATES, formatDuration, shownCallState } from './calls.ts';
import { StoredText } from './StoredText.tsx';
import { STEP, StepTime } from './steps.tsx';

export const Call = memo(function Call(
  call: Omit<CallEntry, 'key'> & { isLive: boolean },
): ReactNode {
  const { at, seq, resultSeq, tool, argument, durationMs, reason } = call;
  const [open, setOpen] = useState(false);
  const state = shownCallState(call.state, call.isLive);
  const { label, signal } = CALL_STATES[state];

  return (
    <div data-call={seq} data-state={state} className={STEP}>
      <StepTime at={at} />

      <div>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="edged flex w-full items-center gap-2 bg-panel px-2 text-left hover:bg-rule"
        >
          <Chevron open={open} />
          <span className="min-w-0 flex-1 self-baseline truncate py-3 font-mono sm:py-1.5">
            <bdi className="text-control">{tool}</bdi> <Revealed text={argument} />
          </span>
          <Status signal={signal} className="shrink-0">
            <span className={clsx(state === 'done' && durationMs !== null && 'sr-only')}>
              {label}
            </span>{' '}
            {durationMs !== null && formatDuration(durationMs)}
            {isOpen(state) && <Age of={at} />}
          </Status>
        </button>

        {reason !== null && (
          <p className="wrap-anywhere px-2 pt-1 text-muted">
            <Revealed text={reason} />
          </p>
        )}
        {open && <InputAndOutput seq={resultSeq ?? seq} finished={resultSeq !== null} />}
      </div>
    </div>
  );
});

/** A result is stored with its own input, so the two shown always belong together. */
function InputAndOutput({ seq, finished }: { seq: number; finished: boolean }): ReactNode {
  return (
    <div className="flex flex-col gap-1 border-line border-l-2 py-2 pl-3">
      <Fetched query={useStoredParts(seq)} what="the call">
        {({ input, output }) => (
          <>
            <p className="font-bold">Input</p>
            <StoredText value={input} />
            <p className="mt-1 font-bold">Output</p>
            {finished ? (
              <StoredText value={output} />
            ) : (
              <p className="text-muted">None has come.</p>
            )}
          </>
        )}
      </Fetched>
    </div>
  );
}

function Chevron({ open }: { open: boolean }): ReactNode {
  return (
    <svg
      viewBox="0 0 16 16"
      aria-hidden="true"
      className={clsx('size-3 shrink-0 text-control', open && 'rotate-90')}
    >
      <path d="m5 2 6 6-6 6" fill="none" stroke="currentColor" strokeWidth="2.5" />
    </svg>
  );
}

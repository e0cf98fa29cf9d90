import clsx from 'clsx';
import { memo, type ReactNode, useState } from 'react';
import type { NoteEntry, PromptEntry, TurnEntry } from '../../../sessions/transcriptEntries.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { formatClock, formatCount, formatDateTime, formatUsd } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { useStoredParts } from './address.ts';
import { StoredText } from './StoredText.tsx';

/** The time, then the step. On a phone the step needs the whole width. */
export const STEP =
  'grid grid-cols-1 items-baseline gap-x-3 py-1 sm:grid-cols-[5rem_minmax(0,1fr)]';

export function StepTime({ at }: { at: number }): ReactNode {
  return (
    <span title={formatDateTime(at)} className="font-mono text-muted max-sm:hidden">
      {formatClock(at)}
    </span>
  );
}

export const Prompt = memo(function Prompt({ at, seq, text }: Omit<PromptEntry, 'key'>): ReactNode {
  const [open, setOpen] = useState(false);

  return (
    <Bracket tone="frame" className="my-2">
      <p className="flex flex-wrap items-center gap-x-3">
        <span className="font-bold text-frame">Prompt</span>
        <span className="font-mono text-muted">{formatClock(at)}</span>
        <button
          type="button"
          aria-expanded={open}
          className="link max-sm:min-h-11"
          onClick={() => setOpen(!open)}
        >
          {open ? 'Show its first line' : 'Show all of it'}
        </button>
      </p>
      {open ? <WholePrompt seq={seq} /> : <Words text={text} />}
    </Bracket>
  );
});

function WholePrompt({ seq }: { seq: number }): ReactNode {
  return (
    <Fetched query={useStoredParts(seq)} what="the prompt">
      {({ prompt }) => <StoredText value={prompt} />}
    </Fetched>
  );
}

export const Turn = memo(function Turn(turn: Omit<TurnEntry, 'key'>): ReactNode {
  const { at, text, clipped, model, usage } = turn;
  const cost = usage?.costUsd == null ? 'cost unknown' : formatUsd(usage.costUsd);

  return (
    <div className={STEP}>
      <StepTime at={at} />
      <div>
        <Words text={text} />
        {clipped && <Status signal="warning">Clipped: only the start was kept.</Status>}
        {usage && (
          <p className="wrap-anywhere text-muted">
            {model} · {formatCount(usage.outputTokens)} tokens out · {cost}
          </p>
        )}
      </div>
    </div>
  );
});

export const Note = memo(function Note({ at, text, failed }: Omit<NoteEntry, 'key'>): ReactNode {
  const words = <Revealed text={text} />;

  return (
    <div className={clsx(STEP, 'text-muted')}>
      <StepTime at={at} />
      <p className="wrap-anywhere">{failed ? <Status signal="failed">{words}</Status> : words}</p>
    </div>
  );
});

function Words({ text }: { text: string }): ReactNode {
  return (
    <p dir="auto" className="wrap-anywhere whitespace-pre-wrap">
      <Revealed text={text} />
    </p>
  );
}

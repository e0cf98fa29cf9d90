import { type FormEvent, type ReactNode, useState } from 'react';
import {
  CRITERIA,
  type Criterion,
  type CriterionKey,
  type Scorecard as Score,
  type Thread,
} from '../../../model/thread.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { type Look, Status } from '../../../ui/Status.tsx';
import { Caution, Problem } from '../../../ui/states.tsx';
import { useAllRead, useChangeSetting } from '../data.ts';
import { NoteExcerpt } from '../notes/NoteLink.tsx';
import { passCount } from '../words.ts';

/** `mayStillCome`: a thread at work has not failed these, only not met them yet. */
const NAMES: Record<CriterionKey, { label: string; mayStillCome: boolean }> = {
  queenReacts: { label: 'The queen reacts', mayStillCome: false },
  workersSee: { label: 'Two workers take part', mayStillCome: true },
  workDivided: { label: 'The work is divided', mayStillCome: true },
  resultsPosted: { label: 'Results are posted', mayStillCome: true },
  converges: { label: 'It reaches a synthesis', mayStillCome: true },
  answerCorrect: { label: 'The answer is correct', mayStillCome: true },
  noDuplicateWork: { label: 'No work is duplicated', mayStillCome: false },
};

const RESULTS: Record<Criterion['result'], Look> = {
  pass: { signal: 'done', label: 'Pass' },
  fail: { signal: 'failed', label: 'Fail' },
  unknown: { signal: 'unknown', label: 'Unknown' },
};

const NOT_YET: Look = { signal: 'idle', label: 'Not yet' };

export function Scorecard({ thread, score }: { thread: Thread; score: Score }): ReactNode {
  const allRead = useAllRead('notes');

  return (
    <Section title="Scorecard" detail={`${passCount(score)} of ${CRITERIA.length} pass`}>
      <ol>
        {CRITERIA.map((key) => (
          <CriterionLine key={key} name={key} criterion={score[key]} active={thread.active} />
        ))}
      </ol>
      {!allRead && (
        <Caution>The relays are not caught up, so this scores only the notes held so far.</Caution>
      )}
      {thread.smokeTest && (
        <p className="mt-2 text-muted">
          One worker answered this alone, as in a smoke test. Even when right, such a thread misses
          the criteria on workers, division and results.
        </p>
      )}
      <KnownAnswer thread={thread} />
    </Section>
  );
}

interface CriterionLineProps {
  name: CriterionKey;
  criterion: Criterion;
  active: boolean;
}

function CriterionLine({ name, criterion, active }: CriterionLineProps): ReactNode {
  const { result, reason, noteIds, noteCount } = criterion;
  const { label, mayStillCome } = NAMES[name];
  const [open, setOpen] = useState(false);
  const look = result === 'fail' && active && mayStillCome ? NOT_YET : RESULTS[result];

  return (
    <li data-criterion={name} data-result={result} className="border-rule border-b">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="py-3 marker:text-control sm:py-1.5">
          <Status signal={look.signal} className="float-right">
            {look.label}
          </Status>
          {label}
          {result !== 'pass' && <span className="block pl-4 text-muted">{reason}</span>}
        </summary>
        {open && (
          <div className="flex flex-col gap-2 pb-2 pl-4">
            {result === 'pass' && <p className="text-muted">{reason}</p>}
            {noteCount === 0 && <p className="text-muted">No notes relate to this.</p>}
            {noteIds.map((id) => (
              <NoteExcerpt key={id} id={id} />
            ))}
            {noteCount > noteIds.length && (
              <p>and {plural(noteCount - noteIds.length, 'more note')}</p>
            )}
          </div>
        )}
      </details>
    </li>
  );
}

function KnownAnswer({ thread }: { thread: Thread }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const change = useChangeSetting();

  function save(event: FormEvent): void {
    event.preventDefault();
    if (typed === null) return;

    const onSuccess = (): void => setTyped((latest) => (latest === typed ? null : latest));
    change.mutate({ name: 'answer', rootId: thread.id, value: typed }, { onSuccess });
  }

  return (
    <form onSubmit={save} className="mt-3">
      <div className="flex items-end gap-2">
        <TextField
          label="Known answer (kept in this browser)"
          className="flex-1"
          maxLength={1000}
          value={typed ?? thread.knownAnswer ?? ''}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={save}
        />
        <Button small type="submit" className="sm:mb-1">
          Check
        </Button>
      </div>
      {change.error && <Problem>{change.error.message}</Problem>}
    </form>
  );
}

import type { ReactNode } from 'react';
import type { Synthesis, Thread } from '../../../model/thread.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { useNote } from '../data.ts';
import { NoteActions } from '../notes/NoteActions.tsx';
import { NoteBody } from '../notes/NoteBody.tsx';
import { ReviewLine } from './Completion.tsx';

/** Side by side and in order of date. Being the newest does not make one the answer. */
export function Syntheses({ thread }: { thread: Thread }): ReactNode {
  const { syntheses, omitted } = thread;
  if (syntheses.length === 0) return null;

  return (
    <Section
      title="Syntheses"
      detail={plural(syntheses.length + omitted.syntheses, 'proposed answer')}
    >
      {thread.synthesesDisagree && (
        <Caution className="mb-2">
          These syntheses disagree:{' '}
          {syntheses.some(({ correct }) => correct)
            ? 'only some contain the known answer.'
            : 'they give different numbers.'}
        </Caution>
      )}
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(19rem,100%),1fr))] gap-4">
        {syntheses.map((synthesis) => (
          <li key={synthesis.noteId} className="grid">
            <SynthesisCard synthesis={synthesis} thread={thread} />
          </li>
        ))}
      </ul>
      {omitted.syntheses > 0 && <Caution>The rest are in the conversation.</Caution>}
    </Section>
  );
}

function SynthesisCard({ synthesis, thread }: { synthesis: Synthesis; thread: Thread }): ReactNode {
  const { noteId, correct } = synthesis;
  const { accepted, reviews } = thread.completion;
  const note = useNote(noteId);
  const isAccepted = accepted?.targetId === noteId;

  return (
    <Bracket
      data-synthesis={noteId}
      data-correct={correct ?? 'unknown'}
      tone={isAccepted ? 'good' : 'control'}
      className="flex flex-col items-start gap-1.5"
    >
      {note && <NoteBody note={note} />}
      {correct === true && <Status signal="done">Contains the known answer</Status>}
      {correct === false && <Status signal="failed">Lacks the known answer</Status>}
      {isAccepted && <Status signal="done">Accepted</Status>}
      {reviews
        .filter((review) => review.targetId === noteId)
        .map((review) => (
          <ReviewLine key={review.noteId} review={review} />
        ))}
      {note && (
        <div className="mt-auto">
          <NoteActions note={note} />
        </div>
      )}
    </Bracket>
  );
}

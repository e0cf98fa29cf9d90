import type { ReactNode } from 'react';
import type { Review, Thread } from '../../../model/thread.ts';
import { plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { type Signal, Status } from '../../../ui/Status.tsx';
import { NoteLink } from '../notes/NoteLink.tsx';
import { Person } from '../people/Person.tsx';

/** Finished, reviewed and accepted are three facts, and none implies the next. */
export function Completion({ thread }: { thread: Thread }): ReactNode {
  const { finished, reviews, accepted } = thread.completion;
  const disputed = reviews.some((review) => review.verdict === 'reject');

  return (
    <Section title="How done">
      <dl className="flex flex-col gap-2">
        <Kind name="finished" label="Worker finished" reached={finished > 0}>
          {finished > 0
            ? `${plural(finished, 'result or synthesis', 'results and syntheses')}, as reported by their authors.`
            : 'No result yet.'}
        </Kind>

        <Kind
          name="reviewed"
          label="Result reviewed"
          reached={reviews.length > 0}
          signal={disputed ? 'warning' : 'done'}
        >
          {reviews.length === 0 && 'Nobody has given a verdict on another’s work.'}
          {reviews.map((review) => (
            <ReviewLine key={review.noteId} review={review} />
          ))}
          {thread.omitted.reviews > 0 && `${plural(thread.omitted.reviews, 'more verdict')}.`}
        </Kind>

        <Kind name="accepted" label="Accepted as solved" reached={accepted !== null}>
          {accepted ? (
            <>
              <Person id={accepted.author} /> accepted{' '}
              <NoteLink id={accepted.targetId}>this answer</NoteLink>
            </>
          ) : (
            <>
              Waits for an admin, or <Person id={thread.owner} />
            </>
          )}
        </Kind>
      </dl>
    </Section>
  );
}

interface KindProps {
  name: string;
  label: string;
  reached: boolean;
  signal?: Signal;
  children: ReactNode;
}

function Kind({ name, label, reached, signal = 'done', children }: KindProps): ReactNode {
  return (
    <div data-done={name} data-reached={reached}>
      <dt>
        <Status signal={reached ? signal : 'idle'}>
          {label}: {reached ? 'yes' : 'no'}
        </Status>
      </dt>
      <dd className="pl-5 text-muted">{children}</dd>
    </div>
  );
}

export function ReviewLine({ review }: { review: Review }): ReactNode {
  const passed = review.verdict === 'ok';

  return (
    <div className="flex flex-wrap items-center gap-x-2">
      <Person id={review.author} />
      <Status signal={passed ? 'done' : 'failed'}>
        <NoteLink id={review.noteId}>{passed ? 'found it sound' : 'rejected it'}</NoteLink>
      </Status>
    </div>
  );
}

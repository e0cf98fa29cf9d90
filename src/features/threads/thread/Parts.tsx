import { type ReactNode, useState } from 'react';
import type { Part, PartClaim, Thread } from '../../../model/thread.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { Button } from '../../../ui/Button.tsx';
import { formatCount, plural } from '../../../ui/format.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Section } from '../../../ui/Section.tsx';
import { StatusOf, toneOf } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Tag } from '../../../ui/Tag.tsx';
import { Age } from '../../related/index.ts';
import { NoteLink } from '../notes/NoteLink.tsx';
import { Person } from '../people/Person.tsx';
import { CLAIM_WORDS, PART_WORDS, partName, progressOf } from '../words.ts';

const SHOWN_AT_FIRST = 12;

export function Parts({ thread }: { thread: Thread }): ReactNode {
  const { parts, omitted } = thread;
  const { finished, total } = progressOf(thread);
  const [showAll, setShowAll] = useState(false);
  if (total === 0) return null;

  const shown = showAll ? parts : parts.slice(0, SHOWN_AT_FIRST);
  const toggle = total > SHOWN_AT_FIRST && (
    <Button small aria-pressed={showAll} onClick={() => setShowAll(!showAll)}>
      Show {total}
    </Button>
  );

  return (
    <Section title="Parts" detail={`${finished} of ${total} have a result`} aside={toggle}>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(min(15rem,100%),1fr))] gap-3">
        {shown.map((part) => (
          <li key={part.id} className="grid">
            <PartCard part={part} />
          </li>
        ))}
      </ul>
      {omitted.subtasks > 0 && (
        <Caution className="mt-2">
          {plural(omitted.subtasks, 'more part')} did not fit on the board or in its count.
        </Caution>
      )}
      <p className="mt-2 text-muted">
        A claim is not a lock.
        {parts.some((part) => part.inferred) && ' Inferred parts are read from the notes’ wording.'}
      </p>
    </Section>
  );
}

function PartCard({ part }: { part: Part }): ReactNode {
  return (
    <Bracket
      data-part={part.id}
      data-state={part.state}
      data-contested={part.contested}
      tone={toneOf(PART_WORDS[part.state].signal)}
      className="flex flex-col gap-0.5"
    >
      <h3 className="wrap-anywhere">
        <Isolated className="font-mono" text={partName(part)} />
        {part.inferred && <span className="text-muted"> inferred</span>}
      </h3>
      <div className="flex flex-wrap gap-x-3">
        <StatusOf look={PART_WORDS[part.state]} />
        {part.contested && <Tag>Contested</Tag>}
      </div>
      {part.claims.map((claim) => (
        <ClaimLine key={claim.noteId} claim={claim} part={part} />
      ))}
      {part.results
        .filter(({ author }) => !part.claims.some((claim) => claim.author === author))
        .map(({ noteId, author }) => (
          <div key={noteId}>
            <Person id={author} />
            <p className="text-muted">
              <NoteLink id={noteId}>Result</NoteLink>, with no claim
            </p>
          </div>
        ))}
      {part.omitted > 0 && <p className="text-muted">and {formatCount(part.omitted)} more notes</p>}
    </Bracket>
  );
}

function ClaimLine({ claim, part }: { claim: PartClaim; part: Part }): ReactNode {
  const { noteId, author, state, heardAt } = claim;
  const unfinished = state === 'active' || state === 'stale';

  return (
    <div data-claim={noteId} data-state={state}>
      <Person id={author} />
      <p className="flex flex-wrap gap-x-3 text-muted">
        <NoteLink id={noteId}>{CLAIM_WORDS[state]}</NoteLink>
        {part.results
          .filter((result) => result.author === author)
          .map((result) => (
            <NoteLink key={result.noteId} id={result.noteId}>
              Result
            </NoteLink>
          ))}
        {unfinished && heardAt !== null && (
          <span>
            heard <Age of={heardAt} suffix=" ago" />
          </span>
        )}
      </p>
    </div>
  );
}

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { CRITERIA, type Part, type Thread } from '../../../model/thread.ts';
import { plural } from '../../../ui/format.ts';
import { StatusOf, toneOf } from '../../../ui/Status.tsx';
import { Tag } from '../../../ui/Tag.tsx';
import { FILL_COLOUR } from '../../../ui/tone.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Age } from '../../related/index.ts';
import { threadRoute } from '../data.ts';
import { Person } from '../people/Person.tsx';
import { PART_WORDS, passCount, progressOf, stateOfThread } from '../words.ts';

interface ThreadLineProps {
  thread: Thread;
  /** How it relates to the line above, if it does. */
  relation?: string | null;
}

export function ThreadLine({ thread, relation }: ThreadLineProps): ReactNode {
  const { id, title, author, parts, score, lastActivityAt, noteCount } = thread;
  const { finished, total } = progressOf(thread);

  return (
    <div
      data-thread={id}
      className={clsx(
        'relative flex flex-col gap-0.5 border-rule border-b py-2 hover:bg-panel',
        relation && 'ml-3 border-l-2 pl-3',
      )}
    >
      <div className="flex flex-wrap justify-between gap-x-4">
        <Link
          to={threadRoute(id)}
          className="wrap-anywhere min-w-0 font-bold after:absolute after:inset-0"
        >
          <Revealed text={title} />
        </Link>
        <StatusOf look={stateOfThread(thread)} />
      </div>

      <div className="flex flex-wrap items-center gap-x-4 text-muted">
        {relation && <span className="text-frame-alt">{relation}</span>}
        <Person id={author} />
        {total > 0 && (
          <span className="flex items-center gap-2">
            <Progress parts={parts} />
            {finished} of {plural(total, 'part')}
          </span>
        )}
        {parts.some((part) => part.contested) && <Tag>Contested</Tag>}
        {score && (
          <span>
            Score {passCount(score)} of {CRITERIA.length}
          </span>
        )}
        <span>{plural(noteCount, 'reply', 'replies')}</span>
        <span className="sm:ml-auto">
          {lastActivityAt === null ? (
            'No believable date'
          ) : (
            <Age of={lastActivityAt} suffix=" ago" />
          )}
        </span>
      </div>
    </div>
  );
}

/** One segment a part. The words beside it say the same. */
function Progress({ parts }: { parts: Part[] }): ReactNode {
  return (
    <span aria-hidden="true" className={clsx('flex h-2.5 w-20', parts.length <= 20 && 'gap-0.5')}>
      {parts.map(({ id, state }) => (
        <span
          key={id}
          className={clsx(
            'flex-1',
            state === 'unclaimed' ? 'bg-rule' : FILL_COLOUR[toneOf(PART_WORDS[state].signal)],
          )}
        />
      ))}
    </span>
  );
}

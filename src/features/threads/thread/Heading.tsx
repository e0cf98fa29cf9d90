import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Thread } from '../../../model/thread.ts';
import { invitation } from '../../../sources/didactyl/nostr/identifiers.ts';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { StatusOf } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Age } from '../../related/index.ts';
import { ComposeButton } from '../compose/ComposeButton.tsx';
import { threadRoute, useNote, useThread, useThreadSettings } from '../data.ts';
import { Person } from '../people/Person.tsx';
import { stateOfThread } from '../words.ts';

export function Heading({ thread }: { thread: Thread }): ReactNode {
  const { id, title, author, anchor, targetId, lastActivityAt } = thread;
  const { relays } = useThreadSettings();
  const parent = useThread(anchor === 'side' ? targetId : null);
  const servedBy = useNote(id)?.servedBy ?? [];

  const link = invitation(id, author, servedBy.length > 0 ? servedBy : relays);

  return (
    <header className="flex flex-col gap-2">
      <p className="wrap-anywhere text-muted">
        <Link to="/threads" className="link inline-block max-sm:py-3">
          All threads
        </Link>
        {parent && (
          <>
            {' / side thread of '}
            <Link to={threadRoute(parent.id)} className="link">
              <bdi>{parent.title}</bdi>
            </Link>
          </>
        )}
      </p>

      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <h2 className="wrap-anywhere min-w-0 font-bold text-label">
          <Revealed text={title} />
        </h2>
        <div className="flex flex-wrap gap-2">
          <ComposeButton small intent={{ kind: 'reply', noteId: id }}>
            Reply to thread
          </ComposeButton>
          <ComposeButton small intent={{ kind: 'side-thread', noteId: id }}>
            Side thread
          </ComposeButton>
          {parent && (
            <ComposeButton small intent={{ kind: 'outcome', noteId: parent.id, side: thread }}>
              Report outcome
            </ComposeButton>
          )}
          <CopyButton text={link} label="Copy invitation" />
        </div>
      </div>

      <p className="flex flex-wrap items-center gap-x-4 text-muted">
        <StatusOf look={stateOfThread(thread)} />
        <span>
          Started by <Person id={author} />
        </span>
        {lastActivityAt !== null && (
          <span>
            Last note <Age of={lastActivityAt} suffix=" ago" />
          </span>
        )}
      </p>

      {!isSecureContext && <p className="wrap-anywhere select-all font-mono text-muted">{link}</p>}
      {anchor === 'unresolved' && (
        <Caution>
          It refers to a note that no relay has sent, so it may answer a request or be a side
          thread.
        </Caution>
      )}
    </header>
  );
}

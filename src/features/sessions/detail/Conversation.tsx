import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { HISTORY_LIMIT } from '../../../sessions/history.ts';
import type { Entry, SubagentEntry, Transcript } from '../../../sessions/transcriptEntries.ts';
import { Bracket } from '../../../ui/Bracket.tsx';
import { Button } from '../../../ui/Button.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Caution } from '../../../ui/states.tsx';
import { withQuery } from '../../../ui/url.ts';
import { Call } from './Call.tsx';
import { anchorOf, formatDuration, revealEntry } from './calls.ts';
import { Note, Prompt, Turn } from './steps.tsx';

/** More than a screenful. */
const LONG_TRANSCRIPT = 15;

interface ConversationProps {
  transcript: Transcript;
  sessionKey: string;
  isLive: boolean;
}

export function Conversation({ transcript, sessionKey, isLive }: ConversationProps): ReactNode {
  const { entries, partial } = transcript;

  const toLatest = entries.length > LONG_TRANSCRIPT && (
    <Button small tone="quiet" onClick={() => revealEntry(entries.at(-1)?.key ?? '')}>
      Go to latest
    </Button>
  );

  return (
    <Section title="Transcript" level={3} aside={toLatest}>
      {partial && (
        <Caution className="mb-2">
          This shows only the newest {HISTORY_LIMIT} events and turns of a session.{' '}
          <Link to={withQuery('/activity', { agent: sessionKey })} className="link">
            Activity
          </Link>{' '}
          may hold earlier events.
        </Caution>
      )}
      <Entries entries={entries} isLive={isLive} />
    </Section>
  );
}

function Entries({ entries, isLive }: { entries: Entry[]; isLive: boolean }): ReactNode {
  return (
    <ol className="flex flex-col">
      {entries.map((entry) => (
        <li key={entry.key} id={anchorOf(entry.key)}>
          {drawEntry(entry, isLive)}
        </li>
      ))}
    </ol>
  );
}

/** A step's fields go in as separate props, so that reading the history again redraws no old step. */
function drawEntry({ key: _key, ...entry }: Entry, isLive: boolean): ReactNode {
  switch (entry.kind) {
    case 'prompt':
      return <Prompt {...entry} />;
    case 'turn':
      return <Turn {...entry} />;
    case 'call':
      return <Call {...entry} isLive={isLive} />;
    case 'note':
      return <Note {...entry} />;
    case 'subagent':
      return <Subagent {...entry} isLive={isLive} />;
  }
}

function Subagent(props: Omit<SubagentEntry, 'key'> & { isLive: boolean }): ReactNode {
  const { name, at, endedAt, steps, isLive } = props;
  const unended = isLive ? 'running' : 'no end seen';

  return (
    <Bracket tone="frame-alt" data-subagent={name} className="my-2 sm:ml-6">
      <p className="wrap-anywhere">
        <span className="font-bold text-frame-alt">
          Subagent <bdi>{name}</bdi>
        </span>{' '}
        <span className="text-muted">
          {endedAt === null ? unended : formatDuration(endedAt - at)}
        </span>
      </p>
      {steps.length > 0 && <Entries entries={steps} isLive={isLive} />}
    </Bracket>
  );
}

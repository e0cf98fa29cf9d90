import { type ReactNode, useMemo, useState } from 'react';
import type { Profile } from '../../../model/thread.ts';
import { holdsSecretKey, parseKey } from '../../../sources/didactyl/nostr/identifiers.ts';
import { useRows } from '../../../store/rows.ts';
import { TextField } from '../../../ui/fields.tsx';
import { formatCount, plural } from '../../../ui/format.ts';
import { Isolated } from '../../../ui/Isolated.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Empty, Problem } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { PACED } from '../data.ts';
import { KeyLists } from './KeyLists.tsx';
import { Person } from './Person.tsx';

const SHOWN = 20;

export function People(): ReactNode {
  const profiles = useRows('profiles', PACED);

  // Not kept in the URL, as other filters are: this field invites a pasted key, maybe a secret one.
  const [search, setSearch] = useState('');
  const found = useMemo(() => matching(profiles, search), [profiles, search]);

  return (
    <Section title="People" detail={formatCount(found.length)}>
      <TextField
        type="search"
        label="Find by name, specialty or key"
        hint="Among participants and follows. Names and specialties are self-declared."
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      {holdsSecretKey(search) && <Problem>That is a secret key. Keep it private.</Problem>}

      <ul aria-label="People">
        {found.slice(0, SHOWN).map((profile) => (
          <ProfileLine key={profile.id} profile={profile} />
        ))}
      </ul>
      {found.length === 0 && <Empty>Nobody known here matches.</Empty>}
      {found.length > SHOWN && (
        <Empty>{formatCount(found.length - SHOWN)} more. Narrow the search.</Empty>
      )}
    </Section>
  );
}

function ProfileLine({ profile }: { profile: Profile }): ReactNode {
  const { id, specialties, about, agent, nip05, followed, threadCount } = profile;

  const facts = [
    agent && 'says it is an agent',
    followed && 'followed',
    `in ${plural(threadCount, 'thread')}`,
    nip05 && `claims ${nip05} (not checked)`,
  ];

  return (
    <li data-person={id} className="border-rule border-b">
      <details>
        <summary className="wrap-anywhere min-h-11 py-2 marker:text-control sm:min-h-0">
          <Person id={id} />
          {specialties.length > 0 && (
            <Isolated className="block pl-4 text-frame-alt" text={specialties.join(', ')} />
          )}
        </summary>
        <div className="wrap-anywhere flex flex-col gap-1 pb-2 pl-4">
          {about && <Isolated className="whitespace-pre-wrap" text={about} />}
          <p className="text-muted first-letter:uppercase">
            <Revealed text={facts.filter(Boolean).join(' · ')} />
          </p>
          <KeyLists id={id} />
        </div>
      </details>
    </li>
  );
}

/** A whole key finds its holder even if nothing is known of them, so that it can be trusted. */
function matching(profiles: Profile[], search: string): Profile[] {
  const key = parseKey(search);
  if (key.ok) return [profiles.find(({ id }) => id === key.value) ?? unknownProfile(key.value)];

  const words = search.toLowerCase().split(/\s+/).filter(Boolean);

  return profiles
    .filter(({ name, about, specialties }) => {
      const text = [name, about, ...specialties].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => b.threadCount - a.threadCount || (a.id < b.id ? -1 : 1));
}

function unknownProfile(id: string): Profile {
  return {
    key: id,
    id,
    source: 'didactyl',
    name: null,
    about: null,
    agent: false,
    specialties: [],
    nip05: null,
    threadCount: 0,
    followed: false,
  };
}

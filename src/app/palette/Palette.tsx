import { Command } from 'cmdk';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { escapeHidden } from '../../ui/hiddenCharacters.ts';
import { withQuery } from '../../ui/url.ts';
import { findBest } from './ranking.ts';
import { type Entry, type Group, useGroups } from './useGroups.ts';

const PER_GROUP = 10;

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const [search, setSearch] = useState('');
  const groups = matching(useGroups(), search.trim());

  // A dialog focuses its first focusable element as it opens, and here that is the whole menu.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);

  function choose({ does }: Entry): void {
    onClose();

    if (typeof does === 'string') navigate(does);
    else does();
  }

  return (
    <Dialog title="Find anything" wide onClose={onClose}>
      <Command label="Find anything" shouldFilter={false} loop vimBindings={false}>
        <Command.Input
          ref={field}
          value={search}
          onValueChange={setSearch}
          placeholder="An agent, task, session, thread, request or action"
          className="min-h-11 w-full border-2 border-line bg-panel px-3 text-[1rem]"
        />
        <Command.List className="my-3 h-[50dvh] overflow-y-auto">
          {groups.map(({ heading, entries }) => (
            <Command.Group key={heading} heading={<Heading>{heading}</Heading>}>
              {entries.map((entry) => (
                <Item key={entry.key} group={heading} entry={entry} onSelect={choose} />
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
      <Button small onClick={onClose}>
        Close
      </Button>
    </Dialog>
  );
}

function matching(groups: Group[], search: string): Group[] {
  const found = groups
    .filter((group) => search !== '' || group.suggested)
    .map((group) => ({ ...group, entries: findBest(group.entries, search, PER_GROUP) }))
    .filter((group) => group.entries.length > 0);

  if (search === '') return found;

  const label = `Search events for “${search}”`;
  const does = withQuery('/activity', { q: search });

  return [...found, { heading: 'Activity', entries: [{ key: 'search', label, also: '', does }] }];
}

function Heading({ children }: { children: ReactNode }): ReactNode {
  return <span className="lcars mt-2 mb-1 block text-frame-alt">{children}</span>;
}

function Item(props: { group: string; entry: Entry; onSelect: (entry: Entry) => void }): ReactNode {
  const { group, entry, onSelect } = props;

  return (
    <Command.Item
      value={`${group} ${entry.key}`}
      onSelect={() => onSelect(entry)}
      className="group flex min-h-11 cursor-pointer items-center justify-between gap-4 px-3 aria-selected:bg-text aria-selected:text-ground sm:min-h-8 forced-colors:aria-selected:outline-2"
    >
      <bdi className="truncate">{escapeHidden(entry.label)}</bdi>
      {entry.also !== entry.label && (
        <span className="max-w-1/3 shrink-0 truncate max-sm:hidden font-mono text-muted group-aria-selected:text-ground">
          {entry.also}
        </span>
      )}
    </Command.Item>
  );
}

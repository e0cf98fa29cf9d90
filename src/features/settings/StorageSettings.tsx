import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { useConfig } from '../../store/config.ts';
import { useSettingsStored } from '../../store/settings.ts';
import { eraseJournals, useStorageStatus } from '../../store/storage.ts';
import { openJournal, openRecording } from '../../store/travel.ts';
import { Button, pill } from '../../ui/Button.tsx';
import { Confirm } from '../../ui/Dialog.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { formatBytes, formatDateTime, plural } from '../../ui/format.ts';
import { Caution, Problem } from '../../ui/states.tsx';
import { Retention } from './Retention.tsx';

export function StorageSettings(): ReactNode {
  const { entries, characters, oldestAt, unreadable, problem } = useStorageStatus();
  const settingsStored = useSettingsStored();

  return (
    <div className="flex flex-col gap-3">
      {problem && <Caution>{problem}</Caution>}
      {!settingsStored && (
        <Caution>
          Changes to settings last only until this tab closes: the browser refused to store them, or
          holds those of a newer Swarmdeck.
        </Caution>
      )}
      {unreadable > 0 && (
        <Caution>{plural(unreadable, 'stored entry', 'stored entries')} could not be read.</Caution>
      )}

      <Facts
        facts={[
          {
            label: 'Held',
            value: `${plural(entries, 'entry', 'entries')}, about ${formatBytes(characters)}`,
          },
          { label: 'Goes back to', value: oldestAt === null ? null : formatDateTime(oldestAt) },
        ]}
      />
      <Retention />

      <JournalActions />
    </div>
  );
}

function JournalActions(): ReactNode {
  const hasServer = useConfig().server !== undefined;
  const [confirming, setConfirming] = useState(false);
  const erase = useMutation({ mutationFn: eraseJournals, onSuccess: () => setConfirming(false) });

  const open = useMutation({
    mutationFn: (file: File | null) => (file ? openRecording(file) : openJournal()),
  });

  return (
    <>
      <div className="flex flex-wrap gap-3">
        <Button onClick={() => open.mutate(null)}>Time travel</Button>
        <label
          className={clsx(
            pill(),
            'relative outline-offset-2 has-focus-visible:outline-3 has-focus-visible:outline-text',
          )}
        >
          Open a recording
          <input
            type="file"
            data-pick="recording"
            className="sr-only"
            onChange={({ target }) => {
              if (target.files?.[0]) open.mutate(target.files[0]);
              target.value = '';
            }}
          />
        </label>
        <Button tone="quiet" onClick={() => setConfirming(true)}>
          Erase
        </Button>
      </div>

      {open.error && <Problem>{open.error.message}</Problem>}

      {confirming && (
        <Confirm
          title="Erase the journal"
          action="Erase"
          destructive
          error={erase.error?.message}
          onConfirm={() => erase.mutate()}
          onClose={() => setConfirming(false)}
        >
          <p>
            This erases what this browser has stored from the connected sources, for everyone who
            has signed in here: past events, the decisions that only it holds, and unsent notes.
            Past events from the bus and the daemon are not loaded again.
          </p>
          <p>
            It erases nothing anywhere else. Open requests, current agents and sessions, and the
            relays’ public notes will show again.
            {hasServer &&
              ' The server keeps its own record, so History will still list its decisions. An admin can erase one from its entry there.'}
          </p>
        </Confirm>
      )}
    </>
  );
}

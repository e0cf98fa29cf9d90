import type { ReactNode } from 'react';
import { THREAD_SETTINGS_KEY } from '../../model/thread.ts';
import { parseNoteId } from '../../sources/didactyl/nostr/identifiers.ts';
import { useConfig } from '../../store/config.ts';
import { useRow } from '../../store/rows.ts';
import { Empty, Loading, Problem } from '../../ui/states.tsx';
import { useRouteId } from '../../ui/url.ts';
import { Composer } from './compose/Composer.tsx';
import { SettingsContext } from './data.ts';
import { ThreadsHome } from './list/ThreadsHome.tsx';
import { UnsentNotes } from './notes/UnsentNotes.tsx';
import { ThreadPage } from './thread/ThreadPage.tsx';

export default function ThreadsView(): ReactNode {
  const { didactyl } = useConfig();
  const settings = useRow('threadSettings', THREAD_SETTINGS_KEY);
  const routeId = useRouteId('/threads');

  if (!settings && didactyl.relays.length > 0) return <Loading />;
  if (!settings) {
    return (
      <Empty>
        No Nostr relay is configured. To watch Didactyl swarms, start Swarmdeck with{' '}
        <code className="font-mono text-text">--relay wss://your.relay</code>, or try{' '}
        <code className="font-mono text-text">--demo</code>.
      </Empty>
    );
  }

  const id = routeId === null ? null : parseNoteId(routeId);

  return (
    <SettingsContext value={settings}>
      <Composer key={routeId}>
        <div className="max-w-view">
          <UnsentNotes />
          {id === null && <ThreadsHome />}
          {id?.ok === true && <ThreadPage id={id.value} />}
          {id?.ok === false && <Problem>{id.reason}</Problem>}
        </div>
      </Composer>
    </SettingsContext>
  );
}

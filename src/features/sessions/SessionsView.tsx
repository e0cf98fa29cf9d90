import type { ReactNode } from 'react';
import { sessionSources } from '../../store/sessionSources.ts';
import { useRouteId } from '../../ui/url.ts';
import { SessionPage } from './detail/SessionPage.tsx';
import { SessionList } from './list/SessionList.tsx';
import { NoDaemon } from './NoDaemon.tsx';

export default function SessionsView(): ReactNode {
  const id = useRouteId('/sessions');

  if (sessionSources().length === 0)
    return <NoDaemon shows="the coding agents that a Swarm daemon follows" />;
  return (
    <div className="@container max-w-view">
      {id === null ? <SessionList /> : <SessionPage key={id} id={id} />}
    </div>
  );
}

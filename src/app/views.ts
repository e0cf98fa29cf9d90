import type { ComponentType } from 'react';
import { ActivityView } from '../features/activity/index.ts';
import { DecisionsView } from '../features/decisions/index.ts';
import { DeploysView } from '../features/deploys/index.ts';
import { FleetView } from '../features/fleet/index.ts';
import { OverviewView } from '../features/overview/index.ts';
import { ProofsView } from '../features/proofs/index.ts';
import { SessionsView } from '../features/sessions/index.ts';
import { SettingsView } from '../features/settings/index.ts';
import { TasksView } from '../features/tasks/index.ts';
import { ThreadsView } from '../features/threads/index.ts';
import { WorkspaceView } from '../features/workspace/index.ts';
import type { Link } from '../model/link.ts';
import { getConfig, hasDaemon, keepsDeploys } from '../store/config.ts';
import { sessionSources } from '../store/sessionSources.ts';

export interface View {
  /** It also receives every route below this one. */
  route: string;
  label: string;
  /** Pressed after "g", this key goes there. */
  key: string;
  component: ComponentType;
  /** It asks a backend on demand, so time travel cannot show it as it was. */
  presentOnly?: boolean;
  /** Without its source it leaves the navigation, and its address says how to connect one. */
  hasSource?: (links: Link[]) => boolean;
}

/** In the order of the navigation. */
export const VIEWS: View[] = [
  { route: '/', label: 'Overview', key: 'o', component: OverviewView },
  { route: '/decisions', label: 'Decisions', key: 'd', component: DecisionsView },
  { route: '/fleet', label: 'Fleet', key: 'f', component: FleetView },
  {
    route: '/deploys',
    label: 'Deploys',
    key: 'y',
    component: DeploysView,
    presentOnly: true,
    hasSource: keepsDeploys,
  },
  { route: '/tasks', label: 'Tasks', key: 't', component: TasksView },
  {
    route: '/sessions',
    label: 'Sessions',
    key: 's',
    component: SessionsView,
    presentOnly: true,
    hasSource: () => sessionSources().length > 0,
  },
  {
    route: '/workspace',
    label: 'Workspace',
    key: 'w',
    component: WorkspaceView,
    presentOnly: true,
    hasSource: hasDaemon,
  },
  {
    route: '/threads',
    label: 'Threads',
    key: 'h',
    component: ThreadsView,
    // A recording may hold threads that this console has no relay for.
    hasSource: (links) =>
      getConfig().didactyl.relays.length > 0 || links.some(({ id }) => id === 'didactyl'),
  },
  { route: '/proofs', label: 'Proofs', key: 'p', component: ProofsView },
  { route: '/activity', label: 'Activity', key: 'a', component: ActivityView },
  { route: '/settings', label: 'Settings', key: 'e', component: SettingsView },
];

export function viewAt(path: string): View | undefined {
  const [, first = ''] = path.split('/');
  return VIEWS.find((view) => view.route === `/${first}`);
}

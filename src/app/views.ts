import type { ComponentType } from 'react';
import { ActivityView } from '../features/activity/index.ts';
import { DecisionsView } from '../features/decisions/index.ts';
import { FleetView } from '../features/fleet/index.ts';
import { OverviewView } from '../features/overview/index.ts';
import { ProofsView } from '../features/proofs/index.ts';
import { SessionsView } from '../features/sessions/index.ts';
import { SettingsView } from '../features/settings/index.ts';
import { TasksView } from '../features/tasks/index.ts';
import { ThreadsView } from '../features/threads/index.ts';
import { WorkspaceView } from '../features/workspace/index.ts';

export interface View {
  /** It also receives every route below this one. */
  route: string;
  label: string;
  /** Pressed after "g", this key goes there. */
  key: string;
  component: ComponentType;
  /** It asks a backend on demand, so time travel cannot show it as it was. */
  presentOnly?: boolean;
}

/** In the order of the navigation. */
export const VIEWS: View[] = [
  { route: '/', label: 'Overview', key: 'o', component: OverviewView },
  { route: '/decisions', label: 'Decisions', key: 'd', component: DecisionsView },
  { route: '/fleet', label: 'Fleet', key: 'f', component: FleetView },
  { route: '/tasks', label: 'Tasks', key: 't', component: TasksView },
  { route: '/sessions', label: 'Sessions', key: 's', component: SessionsView, presentOnly: true },
  {
    route: '/workspace',
    label: 'Workspace',
    key: 'w',
    component: WorkspaceView,
    presentOnly: true,
  },
  { route: '/threads', label: 'Threads', key: 'h', component: ThreadsView },
  { route: '/proofs', label: 'Proofs', key: 'p', component: ProofsView },
  { route: '/activity', label: 'Activity', key: 'a', component: ActivityView },
  { route: '/settings', label: 'Settings', key: 'e', component: SettingsView },
];

export function viewAt(path: string): View | undefined {
  const [, first = ''] = path.split('/');
  return VIEWS.find((view) => view.route === `/${first}`);
}

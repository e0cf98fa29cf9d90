import { useMemo } from 'react';
import { agentRoute } from '../../model/agent.ts';
import { decisionRoute } from '../../model/decision.ts';
import type { Link } from '../../model/link.ts';
import { sessionRoute } from '../../model/session.ts';
import { taskRoute } from '../../model/task.ts';
import { act } from '../../store/actions.ts';
import { hasDaemon, useReadOnly, whyNoControl } from '../../store/config.ts';
import { reportFailure, showOverlay } from '../../store/overlays.ts';
import { useRows } from '../../store/rows.ts';
import { openJournal, returnToLive, useViewMode } from '../../store/travel.ts';
import { VIEWS } from '../views.ts';
import type { Findable } from './ranking.ts';

export interface Entry extends Findable {
  key: string;
  /** A route to go to, or something to do. */
  does: string | (() => void);
}

export interface Group {
  heading: string;
  entries: Entry[];
  /** Listed before anything is typed. */
  suggested?: boolean;
}

/** Names change rarely, and the list should not shift under the arrow keys. */
const SLOWLY = { everyMs: 3000 };

/** All that the palette can find. */
export function useGroups(): Group[] {
  const decisions = useRows('decisions', SLOWLY);
  const agents = useRows('agents', SLOWLY);
  const tasks = useRows('tasks', SLOWLY);
  const sessions = useRows('sessions', SLOWLY);
  const threads = useRows('threads', SLOWLY);
  const actions = useActions();

  const items = useMemo(
    (): Group[] => [
      {
        heading: 'Agents',
        entries: agents.map((each) => entry(each, each.name, agentRoute(each.key))),
      },
      {
        heading: 'Tasks',
        entries: tasks.map((each) => entry(each, each.title, taskRoute(each.key))),
      },
      {
        heading: 'Sessions',
        entries: sessions.map((each) => entry(each, each.title, sessionRoute(each.id))),
      },
      {
        heading: 'Threads',
        entries: threads.map((each) => entry(each, each.title, `/threads/${each.id}`)),
      },
    ],
    [agents, tasks, sessions, threads],
  );

  const requests = (open: boolean): Entry[] =>
    decisions
      .filter((each) => each.open === open)
      .map((each) => entry(each, each.title, decisionRoute(each)));

  return [
    { heading: 'Needs you', entries: requests(true), suggested: true },
    {
      heading: 'Views',
      entries: VIEWS.map((view) => action(view.label, view.route)),
      suggested: true,
    },
    { heading: 'Actions', entries: actions, suggested: true },
    ...items,
    { heading: 'Decided', entries: requests(false) },
  ];
}

function useActions(): Entry[] {
  const links = useRows('links', SLOWLY);
  const readOnly = useReadOnly();
  const inPast = useViewMode() === 'past';

  return [
    inPast
      ? action('Return to live', returnToLive)
      : action('Time travel: rewind', () => reportFailure('Time travel', openJournal())),
    ...links.flatMap((link) => linkActions(link, readOnly)),
    ...(hasDaemon() && !readOnly && !whyNoControl()
      ? [action('Start a run', '/sessions?start=1')]
      : []),
    ...(hasDaemon() && !inPast ? [action('Show incidents', '/workspace?show=incidents')] : []),
    action('Show agents that need a record', '/fleet?directory=needs-agent'),
    action('Show blocked tasks', '/tasks?status=blocked'),
    action('Show failures', '/activity?failed=1'),
    action('Verify a proof bundle', '/proofs'),
    action('Keyboard shortcuts', () => showOverlay({ kind: 'help' })),
  ];
}

function linkActions(link: Link, readOnly: boolean): Entry[] {
  const entries: Entry[] = [];

  if (link.offers.includes('roll-call') && !readOnly) {
    const call = (): void => reportFailure('Roll call', act(link.id, { type: 'roll-call' }));
    entries.push(action(`Call the roll on ${link.name}`, call));
  }

  if (link.relays && !readOnly) entries.push(action('Ask the queen', '/threads'));

  if (link.offers.includes('sign-in')) {
    entries.push(
      action(`${link.identity ? 'Sign out of' : 'Sign in to'} ${link.name}`, '/settings'),
    );
  }

  return entries;
}

function entry(item: { key: string; id: string }, label: string, route: string): Entry {
  return { key: item.key, label, also: item.id, does: route };
}

function action(label: string, does: Entry['does']): Entry {
  return { key: label, label, also: '', does };
}

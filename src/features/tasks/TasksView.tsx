import { type ReactNode, useDeferredValue, useEffect, useMemo } from 'react';
import { Link, useLocation } from 'wouter';
import { formatCount, plural } from '../../ui/format.ts';
import { preloadGraph } from '../../ui/graph/index.ts';
import { Section } from '../../ui/Section.tsx';
import { Split } from '../../ui/Split.tsx';
import { Empty } from '../../ui/states.tsx';
import { useQueryString, useRouteId } from '../../ui/url.ts';
import { useIsPhone } from '../../ui/useMedia.ts';
import { NothingYet, StaleSources, useWaits } from '../related/index.ts';
import { Board } from './board/Board.tsx';
import { TaskDetail } from './detail/TaskDetail.tsx';
import { parseTaskQuery, selectTasks } from './query.ts';
import { TaskFilters } from './TaskFilters.tsx';
import { TaskGraph } from './TaskGraph.tsx';
import { useTasks } from './useTasks.ts';

export default function TasksView(): ReactNode {
  const [, navigate] = useLocation();
  const selectedKey = useRouteId('/tasks');

  return (
    <Split
      detailLabel="Task"
      detail={selectedKey && <TaskDetail key={selectedKey} taskKey={selectedKey} />}
      onClose={() => navigate(`/tasks${location.search}`)}
    >
      <Tasks selectedKey={selectedKey} />
    </Split>
  );
}

function Tasks({ selectedKey }: { selectedKey: string | null }): ReactNode {
  const params = useDeferredValue(useQueryString());
  const query = useMemo(() => parseTaskQuery(params), [params]);

  const all = useTasks();
  const waits = useWaits();
  const tasks = useMemo(() => selectTasks(all, query, waits), [all, query, waits]);
  const phone = useIsPhone();

  const filtered = tasks.length < all.length;
  const count = `${filtered ? `${formatCount(tasks.length)} of ` : ''}${plural(all.length, 'task')}`;

  const showAll = filtered && (
    <Link to="/tasks" className="link">
      Show all
    </Link>
  );

  // A search's few matches would be lost among empty lanes.
  const lanes = params.get('q')
    ? query.statuses.filter((status) => tasks.some((task) => task.status === status))
    : query.statuses;

  const only = params.get('show');

  // The graph's code and its worker can load while the tasks are on their way.
  useEffect(() => {
    if (!phone && only !== 'board') preloadGraph();
  }, [phone, only]);

  const graph = only !== 'board' && (
    <TaskGraph
      key={`graph ${params}`}
      tasks={tasks}
      waits={waits}
      selectedKey={selectedKey}
      unfolded={params.has('q') || params.has('status')}
      height={only === 'graph' ? 'max(16rem, 100dvh - 15rem)' : 'clamp(16rem, 50dvh, 40rem)'}
    />
  );

  const board = only !== 'graph' && (
    <Section key="board" title="Board" detail={count} aside={showAll}>
      <Board
        statuses={lanes}
        tasks={tasks}
        waits={waits}
        selectedKey={selectedKey}
        tall={only === 'board'}
      />
    </Section>
  );

  return (
    <>
      <TaskFilters tasks={all} />
      <StaleSources consequence="its tasks may be out of date" />

      {all.length === 0 && (
        <NothingYet of="tasks">
          No task has been seen yet. Each appears with its first event.
        </NothingYet>
      )}
      {filtered && tasks.length === 0 && <Empty>No task matches. {showAll}</Empty>}

      {/* On a phone the graph is a second long list, so the board comes first. */}
      {tasks.length > 0 && (
        <div className="mt-1 flex flex-col gap-4">{phone ? [board, graph] : [graph, board]}</div>
      )}
    </>
  );
}

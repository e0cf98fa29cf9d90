import { describe, expect, it } from 'vitest';
import { TASK_STATUSES } from '../../model/task.ts';
import { aDecision } from '../../model/testing/decisions.ts';
import { aTask } from '../../model/testing/fleet.ts';
import { indexWaits } from '../related/waits.ts';
import { parseTaskQuery, selectTasks } from './query.ts';

const CODEX = { name: 'Codex', agentKey: 'graymatter:codex' };
const EXTRAS = { ready: { requester: CODEX }, review: { assignee: CODEX, project: 'app' } };

const TASKS = TASK_STATUSES.map((status, index) =>
  aTask(status, { status, openedAt: index, ...EXTRAS[status] }),
);

const WAITS = indexWaits([aDecision({ taskKey: 'graymatter:blocked' })]);

describe('choosing tasks', () => {
  it.each([
    ['', TASK_STATUSES.toReversed()],
    ['status=failed', ['failed']],
    ['status=under-way', ['review', 'started', 'assigned']],
    ['status=nonsense', []],
    ['agent=graymatter:codex', ['review', 'ready']],
    ['q=CODEX+app', ['review']],
    ['project=app', ['review']],
    ['source=swarmd', []],
    ['needs=you', ['blocked']],
    ['needs=nonsense', []],
  ])('lists ?%s, the newest first', (search, expected) => {
    const query = parseTaskQuery(new URLSearchParams(search));

    expect(selectTasks(TASKS, query, WAITS).map(({ id }) => id)).toEqual(expected);
  });
});

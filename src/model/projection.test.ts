import { describe, expect, it, vi } from 'vitest';
import type { Item } from './item.ts';
import { Projection } from './projection.ts';
import { Table } from './table.ts';

function setUp() {
  const deadlines = new Map<string, number>();
  const table = new Table<Item & { late: boolean }>();

  const project = vi.fn((id: string, now: number) => {
    const deadline = deadlines.get(id);
    if (deadline === undefined) return null;

    const late = now >= deadline;
    return { row: { key: id, id, source: 'swarmd', late }, recheckAt: late ? undefined : deadline };
  });

  const projection = new Projection(table, project);

  function set(id: string, deadline: number) {
    deadlines.set(id, deadline);
    projection.touch(id);
  }

  return { deadlines, table, project, projection, set };
}

describe('a projection', () => {
  it('rebuilds only what was touched, and that once', () => {
    const { projection, project, set } = setUp();

    for (let id = 0; id < 100; id += 1) set(String(id), 90_000);
    projection.publish(0);
    project.mockClear();

    set('7', 91_000);
    set('7', 92_000);
    projection.publish(1000);

    expect(project.mock.calls).toEqual([['7', 1000]]);
  });

  it('rebuilds a row at the very millisecond that it falls due, and not for an old deadline', () => {
    const { projection, table, project, set } = setUp();

    set('a', 500);
    projection.publish(0);
    set('a', 1001);
    projection.publish(0);

    projection.publish(1000);
    expect(project).toHaveBeenCalledTimes(2);

    projection.publish(1001);
    expect(table.get('a')?.late).toBe(true);
  });

  it('removes a row whose item has gone', () => {
    const { projection, table, deadlines, set } = setUp();

    set('a', 500);
    projection.publish(0);
    deadlines.delete('a');
    projection.touch('a');
    projection.publish(0);

    expect(table.size).toBe(0);
  });
});

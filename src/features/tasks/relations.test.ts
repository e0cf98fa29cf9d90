import { describe, expect, it } from 'vitest';
import { aTask } from '../../model/testing/fleet.ts';
import { relate } from './relations.ts';

const requester = { name: 'Codex', agentKey: 'graymatter:codex' };

const release = aTask('release', { requester });
const build = aTask('build', { requester, parentKey: release.key });
const deploy = aTask('deploy', { parentKey: release.key, dependsOnKeys: [build.key] });

function arrows(tasks) {
  const { requesters, edges } = relate(tasks);
  const nameOf = (id) => requesters.get(id)?.name ?? id.split(':')[1];

  return edges.map(({ from, to, label }) => `${nameOf(from)} ${label ?? '>'} ${nameOf(to)}`);
}

describe('relating tasks', () => {
  it('leads from the asker to a task, then to its parts, with dependencies last', () => {
    expect(arrows([deploy, build, release])).toEqual([
      'release > deploy',
      'release > build',
      'Codex > release',
      'build unblocks deploy',
    ]);
  });

  it('hangs a part from its asker when its parent is filtered out', () => {
    expect(arrows([build])).toEqual(['Codex > build']);
  });

  it('draws nothing to a task that is filtered out', () => {
    expect(arrows([deploy])).toEqual([]);
  });

  it('keeps apart two askers who share a name', () => {
    const other = aTask('other', { requester: { name: 'Codex', agentKey: 'graymatter:codex-2' } });

    expect(relate([release, other]).requesters.size).toBe(2);
  });
});

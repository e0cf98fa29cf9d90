import type { Activity } from '../../model/activity.ts';

export function anEvent(id: string | number, at: number, fields: Partial<Activity> = {}): Activity {
  return {
    key: `graymatter:${id}`,
    id: String(id),
    source: 'graymatter',
    at,
    actor: { name: 'codex' },
    type: 'audit.notice',
    summary: 'Something happened',
    project: null,
    thread: null,
    failed: false,
    shape: 'v0.1',
    flags: [],
    evidence: [],
    original: '{}',
    ...fields,
  };
}

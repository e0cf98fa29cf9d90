import type { Activity } from './activity.ts';
import type { Agent, Topology } from './agent.ts';
import type { Decision } from './decision.ts';
import type { SourceId } from './item.ts';
import type { Link } from './link.ts';
import type { Session } from './session.ts';
import { Table } from './table.ts';
import type { Task } from './task.ts';
import type { Note, Profile, Thread, ThreadSettings } from './thread.ts';

export interface Rows {
  links: Link;
  agents: Agent;
  topologies: Topology;
  tasks: Task;
  decisions: Decision;
  sessions: Session;
  threads: Thread;
  notes: Note;
  profiles: Profile;
  threadSettings: ThreadSettings;
}

export type TableName = keyof Rows;

export const TABLE_NAMES: readonly TableName[] = [
  'links',
  'agents',
  'topologies',
  'tasks',
  'decisions',
  'sessions',
  'threads',
  'notes',
  'profiles',
  'threadSettings',
];

export type Tables = { readonly [Name in TableName]: Table<Rows[Name]> };

/** Where reducers write. The live console has one board, and each look at the past another. */
export interface Board extends Tables {
  activity: {
    /** An event whose key is already held is ignored. */
    add(activity: Activity): void;
  };
  /** Reports things dropped to stay within a cap. `what` is a plural noun: "finished tasks". */
  evicted(source: SourceId, what: string, count: number): void;
}

export function createTables(): Tables {
  return {
    links: new Table(),
    agents: new Table(),
    topologies: new Table(),
    tasks: new Table(),
    decisions: new Table(),
    sessions: new Table(),
    threads: new Table(),
    notes: new Table(),
    profiles: new Table(),
    threadSettings: new Table(),
  };
}

import type { Item } from './item.ts';

/** A conversation in which a swarm works on one request. */
export interface Thread extends Item {
  title: string;
  lastActivityAt: number;
}

export interface Note extends Item {
  threadId: string;
}

export interface Profile extends Item {
  name: string;
}

export type ThreadAction = { type: 'publish-note'; signed: unknown };

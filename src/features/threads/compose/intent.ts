import { createContext } from 'react';
import type { Thread } from '../../../model/thread.ts';

/** The kind of note being written. `noteId` is the note that it refers to. */
export type Intent =
  | { kind: 'thread' }
  | { kind: 'side-thread' | 'reply' | 'review' | 'accept' | 'roster'; noteId: string }
  | { kind: 'outcome'; noteId: string; side: Thread };

export const ComposeContext = createContext<(intent: Intent) => void>(() => {});

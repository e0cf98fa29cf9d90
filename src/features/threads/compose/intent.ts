import { createContext } from 'react';
import type { Thread } from '../../../model/thread.ts';

/** What a person has set out to write. `noteId` is the note that it hangs on. */
export type Intent =
  | { kind: 'thread' }
  | { kind: 'side-thread' | 'reply' | 'review' | 'accept' | 'roster'; noteId: string }
  | { kind: 'outcome'; noteId: string; side: Thread };

export const ComposeContext = createContext<(intent: Intent) => void>(() => {});

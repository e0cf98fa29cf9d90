import { create } from 'zustand';
import type { Policy } from '../../../model/thread.ts';

/** What a person has entered in a note's form. */
interface Entered {
  text?: string;
  title?: string;
  policy?: Policy;
  type?: string;
  subtask?: string;
  verdict?: 'ok' | 'reject';
  memberKey?: string;
  remove?: boolean;
}

export interface Fields extends Entered {
  change(entered: Entered): void;
  clear(): void;
}

/** In memory only, since a draft may hold a secret that was pasted by mistake. */
const useDrafts = create<Record<string, Entered | undefined>>(() => ({}));

/** A form's fields, which outlive the form until its note is sent or cancelled. */
export function useFields(formKey: string): Fields {
  return {
    ...useDrafts((drafts) => drafts[formKey]),
    change: (entered) =>
      useDrafts.setState((drafts) => ({ [formKey]: { ...drafts[formKey], ...entered } })),
    clear: () => useDrafts.setState({ [formKey]: undefined }),
  };
}

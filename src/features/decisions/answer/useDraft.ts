import { useState } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';

export type Draft = Pick<Answer, 'text' | 'picks' | 'typedTarget' | 'acceptsClipped'>;

/** What a person vouched for in one version of a request says nothing of the next. */
const UNCONFIRMED: Omit<Draft, 'text'> = { picks: [], typedTarget: '', acceptsClipped: false };

export interface Drafting {
  draft: Draft;
  edit: (changes: Partial<Draft>) => void;
  /** The request has changed since its card was first drawn. */
  revised: boolean;
}

export function useDraft({ revision }: Decision): Drafting {
  const [draft, setDraft] = useState<Draft>({ text: '', ...UNCONFIRMED });
  const [drawn, setDrawn] = useState({ revision, revised: false });

  if (drawn.revision !== revision) {
    setDrawn({ revision, revised: true });
    setDraft({ ...draft, ...UNCONFIRMED });
  }

  return {
    draft,
    edit: (changes) => setDraft((before) => ({ ...before, ...changes })),
    revised: drawn.revised,
  };
}

import { useState } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';

export type Draft = Pick<Answer, 'text' | 'picks' | 'typedTarget' | 'acceptsClipped'>;

/** Confirmations apply to one revision of a request, so a new revision clears them. */
const UNCONFIRMED: Omit<Draft, 'text'> = { picks: [], typedTarget: '', acceptsClipped: false };

export interface Drafting {
  draft: Draft;
  edit: (changes: Partial<Draft>) => void;
  /** The request has changed since its card was first drawn. */
  revised: boolean;
}

export function useDraft({ revision }: Decision): Drafting {
  const [held, setHeld] = useState({
    revision,
    revised: false,
    draft: { text: '', ...UNCONFIRMED },
  });

  if (held.revision !== revision) {
    setHeld({ revision, revised: true, draft: { ...held.draft, ...UNCONFIRMED } });
  }

  return {
    draft: held.draft,
    edit: (changes) => setHeld((before) => ({ ...before, draft: { ...before.draft, ...changes } })),
    revised: held.revised,
  };
}

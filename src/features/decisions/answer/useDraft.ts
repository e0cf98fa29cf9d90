import { useEffect, useState } from 'react';
import type { Answer, Decision } from '../../../model/decision.ts';
import { drafts } from '../../../store/drafts.ts';

export type Draft = Pick<Answer, 'text' | 'picks' | 'typedTarget' | 'acceptsClipped' | 'standing'>;

/** Confirmations apply to one revision of a request, so a new revision clears them. */
const UNCONFIRMED: Omit<Draft, 'text'> = {
  picks: [],
  typedTarget: '',
  acceptsClipped: false,
  standing: undefined,
};

export interface Drafting {
  draft: Draft;
  edit: (changes: Partial<Draft>) => void;
  /** The request has changed since its card was first drawn. */
  revised: boolean;
}

export function useDraft({ key, revision }: Decision): Drafting {
  const [held, setHeld] = useState(() => {
    const { text = '', typedTarget = '', revision: typedFor = revision } = drafts.get(key) ?? {};
    return { revision: typedFor, revised: false, draft: { ...UNCONFIRMED, text, typedTarget } };
  });

  if (held.revision !== revision) {
    setHeld({ revision, revised: true, draft: { ...held.draft, ...UNCONFIRMED } });
  }

  const { text, typedTarget } = held.draft;

  useEffect(() => {
    if (text || typedTarget) drafts.set(key, { revision, text, typedTarget });
    else drafts.delete(key);
  }, [key, revision, text, typedTarget]);

  return {
    draft: held.draft,
    edit: (changes) => setHeld((before) => ({ ...before, draft: { ...before.draft, ...changes } })),
    revised: held.revised,
  };
}

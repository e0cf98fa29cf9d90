import type { ReactNode } from 'react';
import { suspectWords } from '../../../sources/didactyl/nostr/drafts.ts';
import type { Draft } from '../../../sources/didactyl/nostr/event.ts';
import { clearWords, useClearedWords } from '../../../store/nostr/secretCheck.ts';
import { Check } from '../../../ui/fields.tsx';
import { Caution } from '../../../ui/states.tsx';

/** Points at the words of a note that look like secrets, and lets the person send them anyway. */
export default function SecretWarning({ draft }: { draft: Draft }): ReactNode {
  const cleared = useClearedWords();
  const words = suspectWords(draft);
  if (words.length === 0) return null;

  return (
    <div className="wrap-anywhere flex flex-col gap-1">
      <Caution>
        {words.map((word) => `“${word}”`).join(', ')}{' '}
        {words.length === 1 ? 'looks like a secret' : 'look like secrets'}. Notes are public.
      </Caution>
      <Check
        label="Not a secret: send it as written"
        checked={words.every((word) => cleared.includes(word))}
        onChange={(event) => clearWords(words, event.target.checked)}
      />
    </div>
  );
}

import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { addressesQueen, requestDraft } from '../../../sources/didactyl/nostr/drafts.ts';
import { useConfig } from '../../../store/config.ts';
import { Section } from '../../../ui/Section.tsx';
import { threadRoute, useThreadSettings } from '../data.ts';
import { NoteForm } from './NoteForm.tsx';
import { useSigningKey } from './SignWith.tsx';
import { useFields } from './useFields.ts';

const PRIMES = 'My queen, find the sum of all primes between 1 and 1000';

/** What the demo's scripted agents understand. */
const EXAMPLES = {
  Primes: PRIMES,
  '2 + 2': 'My queen, what is 2 + 2?',
  Fragments: 'My queen, put together the message from the 20 fragments tagged #poc-fragment',
  Cities: 'My queen, how many people live in the five largest cities tagged #poc-city?',
  'A worker dies': `${PRIMES} #worker-dies`,
  'Over-claiming': `${PRIMES} #over-claim`,
  'A wrong subtotal': `${PRIMES} #wrong-subtotal`,
};

export function AskTheQueen(): ReactNode {
  const fields = useFields('request');
  const { text = '' } = fields;
  const [, navigate] = useLocation();
  const { demo } = useConfig();
  const { admins } = useThreadSettings();
  const key = useSigningKey();

  // The demo's queen listens to anyone.
  const mayBeIgnored = !demo && text !== '' && (key === null || !admins.includes(key));

  return (
    <Section title="Ask the queen">
      <NoteForm
        label="Request"
        placeholder="My queen, …"
        action="Ask"
        draft={requestDraft(text)}
        fields={fields}
        incomplete={!addressesQueen(text) && 'A queen takes up only notes that say “my queen”.'}
        warning={
          mayBeIgnored &&
          'Your key is not known to be an admin’s, and a queen listens only to her own admin.'
        }
        onQueued={(id) => navigate(threadRoute(id))}
      >
        {demo && (
          <p className="flex flex-wrap items-center gap-x-4 text-muted">
            Try:
            {Object.entries(EXAMPLES).map(([name, request]) => (
              <button
                key={name}
                type="button"
                className="link max-sm:min-h-11"
                onClick={() => fields.change({ text: request })}
              >
                {name}
              </button>
            ))}
          </p>
        )}
      </NoteForm>
    </Section>
  );
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { isClipped } from '../../../decisions/omissions.ts';
import { isRestricted, policyOfDecision } from '../../../decisions/policy.ts';
import type { Decision } from '../../../model/decision.ts';
import { useConfig } from '../../../store/config.ts';
import { changeSettings, useSettings } from '../../../store/settings.ts';
import { Check, TextArea, TextField } from '../../../ui/fields.tsx';
import { Suspense } from '../../../ui/lazy.tsx';
import { withQuery } from '../../../ui/url.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { SecretWarning } from '../../threads/index.ts';
import { StandingOffer } from '../standing/StandingOffer.tsx';
import { QuestionField } from './QuestionField.tsx';
import type { Drafting } from './useDraft.ts';

interface AnswerFieldsProps extends Pick<Drafting, 'draft' | 'edit'> {
  decision: Decision;
  signedIn: boolean;
}

/** What an answer may need besides the fields beside its buttons. Each is named for what it fills. */
export function AnswerFields({ decision, draft, edit, signedIn }: AnswerFieldsProps): ReactNode {
  const { form, choices, needsName, revision } = decision;
  const approvable = choices.includes('approve');
  const policy = policyOfDecision(decision, useConfig().guardrails);

  function pick(question: number, picked: string[]): void {
    edit({
      picks: form.map((_, index) => (index === question ? picked : (draft.picks[index] ?? []))),
    });
  }

  return (
    <>
      {form.map((question, index) => (
        <QuestionField
          // biome-ignore lint/suspicious/noArrayIndexKey: within one revision, questions keep their order
          key={`${revision} ${index}`}
          question={question}
          onPick={(picked) => pick(index, picked)}
        />
      ))}

      {isFreeReply(decision) && (
        <Reply decision={decision} text={draft.text} onChange={(text) => edit({ text })} />
      )}

      {decision.toSign && (
        <Suspense>
          <SecretWarning draft={{ ...decision.toSign, content: draft.text }} />
        </Suspense>
      )}

      {approvable && isClipped(decision) && (
        <Check
          name="acceptsClipped"
          label="I have read the whole request elsewhere"
          checked={draft.acceptsClipped}
          onChange={(event) => edit({ acceptsClipped: event.target.checked })}
        />
      )}

      {approvable && decision.productionTarget === null && (
        <StandingOffer
          decision={decision}
          chosen={draft.standing}
          onChoose={(standing) => edit({ standing })}
        />
      )}

      {approvable && isRestricted(policy) && !signedIn && (
        <Link
          to={withQuery('/settings', { request: decision.requestId })}
          className="link self-start"
        >
          Sign in under Settings
        </Link>
      )}

      {needsName && !signedIn && <NameField />}
    </>
  );
}

function isFreeReply({ choices, form }: Decision): boolean {
  return choices.includes('reply') && form.length === 0;
}

interface ReplyProps {
  decision: Decision;
  text: string;
  onChange: (text: string) => void;
}

/** A suggestion only fills the field in, so that one stray tap answers nothing. */
function Reply({ decision, text, onChange }: ReplyProps): ReactNode {
  return (
    <>
      <div className="flex flex-wrap gap-x-5 empty:hidden">
        {[...new Set(decision.suggestions)].map((suggestion) => (
          <Check
            key={suggestion}
            type="radio"
            name={`suggestion ${decision.key}`}
            label={<Revealed text={suggestion} />}
            checked={text === suggestion}
            onChange={() => onChange(suggestion)}
          />
        ))}
      </div>
      <TextArea
        name="text"
        label="Your reply"
        hideLabel
        placeholder="Your reply"
        rows={2}
        value={text}
        onChange={(event) => onChange(event.target.value)}
      />
    </>
  );
}

/** One name for every card, remembered for the next visit. */
export function NameField(): ReactNode {
  const name = useSettings((settings) => settings.name);

  return (
    <TextField
      name="name"
      label="Your name, for the record"
      autoComplete="name"
      value={name}
      onChange={(event) => changeSettings({ name: event.target.value })}
    />
  );
}

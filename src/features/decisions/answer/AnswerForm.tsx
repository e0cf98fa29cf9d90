import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { type Omission, omissionIn, unavailableBecause } from '../../../model/answering.ts';
import type { Answer, Choice, Decision, ProofEvidence } from '../../../model/decision.ts';
import { useConfig } from '../../../store/config.ts';
import { useLink } from '../../../store/rows.ts';
import { useSettings } from '../../../store/settings.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { AnswerFields } from './AnswerFields.tsx';
import { AnswerStatus, type Setback } from './AnswerStatus.tsx';
import type { Answering } from './useAnswer.ts';
import { useDraft } from './useDraft.ts';
import { usePressGuard } from './usePressGuard.ts';

/** Approve looks off until these are met. A name, a reason or a reply is asked for at the press. */
const SAFEGUARDS: ReadonlySet<Omission['field']> = new Set([
  'acceptsClipped',
  'typedTarget',
  'proof',
]);

interface AnswerFormProps {
  decision: Decision;
  proof: ProofEvidence | null;
  answering: Answering;
}

export function AnswerForm({ decision, proof, answering }: AnswerFormProps): ReactNode {
  const { key, revision, choices } = decision;
  const { guardrails, readOnly } = useConfig();
  const context = { link: useLink(decision.source), guardrails, readOnly };
  const name = useSettings((settings) => settings.name);
  const drafting = useDraft(decision);
  const statusId = useId();
  const bar = useRef<HTMLDivElement>(null);
  const guard = usePressGuard(bar, `${revision} ${choices}`);

  /** The last press, if it sent nothing. */
  const [attempt, setAttempt] = useState<{ choice: Choice; meant: boolean } | null>(null);

  function answerOf(choice: Choice): Answer {
    return { ...drafting.draft, decisionKey: key, revision, choice, name, proof };
  }

  function offBecause(choice: Choice): string | null {
    const omission = omissionIn(decision, answerOf(choice), context);
    const unmet = omission && SAFEGUARDS.has(omission.field) ? omission.message : null;

    return unavailableBecause(decision, choice, context) ?? unmet;
  }

  function press(choice: Choice, meant: boolean): void {
    if (answering.isPending || unavailableBecause(decision, choice, context)) return;

    const omission = omissionIn(decision, answerOf(choice), context);
    const goesOut = meant && omission === null;

    setAttempt(goesOut ? null : { choice, meant });

    if (goesOut) answering.mutate(answerOf(choice));
    else if (meant && omission) focusField(bar.current, omission.field);
  }

  function setback(): Setback | null {
    if (attempt === null) return null;
    if (!attempt.meant) return 'too-soon';

    return omissionIn(decision, answerOf(attempt.choice), context);
  }

  /** The field also takes an approval's comment, so Enter denies only once Deny has been pressed. */
  function denyOnEnter({ key, repeat, nativeEvent }: KeyboardEvent): void {
    const entered = key === 'Enter' && !repeat && !nativeEvent.isComposing;
    if (entered && attempt?.choice === 'deny' && attempt.meant) press('deny', guard.armed);
  }

  function button(choice: Choice, label: string, className: string): ReactNode {
    if (!choices.includes(choice)) return null;

    return (
      <Button
        value={choice}
        tone={choice === 'approve' || choice === 'reply' ? 'good' : 'control'}
        aria-disabled={!guard.armed || answering.isPending || offBecause(choice) !== null}
        aria-describedby={statusId}
        className={className}
        {...guard.handlers((meant) => press(choice, meant))}
      >
        {label}
      </Button>
    );
  }

  return (
    <>
      <AnswerFields decision={decision} context={context} {...drafting} />

      {/* Two margins that cancel. They stop the pinned bar from rising over the card's head. */}
      <div className="-mb-42.5 sm:hidden" />
      <div
        ref={bar}
        className="-bottom-2 border-rule bg-ground max-sm:sticky max-sm:mt-40 max-sm:border-t max-sm:pt-2"
      >
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          {button('deny', 'Deny', '')}
          {choices.includes('deny') && (
            <TextField
              name="text"
              label="Reason"
              hideLabel
              placeholder="Reason, needed to deny"
              autoComplete="off"
              className="flex-1 @max-md:-order-1 @max-md:basis-full"
              value={drafting.draft.text}
              onChange={(event) => drafting.edit({ text: event.target.value })}
              onKeyDown={denyOnEnter}
            />
          )}
          {button('approve', 'Approve', 'ml-auto')}
          {button('reply', 'Reply', 'ml-auto')}
        </div>

        <div className="flex items-start justify-between gap-3 pt-1">
          <AnswerStatus
            id={statusId}
            decision={decision}
            error={answering.error}
            setback={setback()}
            revised={drafting.revised}
            offBecause={offBecause(mainChoiceOf(decision))}
          />
          {choices.includes('hand-back') && (
            <button
              type="button"
              aria-disabled={!guard.armed || offBecause('hand-back') !== null}
              className="link shrink-0 aria-disabled:text-muted aria-disabled:no-underline max-sm:min-h-11"
              {...guard.handlers((meant) => press('hand-back', meant))}
            >
              Hand to terminal
            </button>
          )}
        </div>
      </div>
    </>
  );
}

/** The choice whose obstacles are worth showing before any press. */
function mainChoiceOf({ choices }: Decision): Choice {
  return choices.find((choice) => choice === 'approve' || choice === 'reply') ?? 'deny';
}

function focusField(bar: HTMLElement | null, name: Omission['field']): void {
  const field = bar?.closest('article')?.querySelector<HTMLElement>(`[name="${name}"]`);
  field?.focus({ preventScroll: true });

  // The bar is always in view, and on a long card it may cover the other fields.
  if (!bar?.contains(field ?? null)) field?.scrollIntoView({ block: 'center' });
}

import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef } from 'react';
import { identityIn } from '../../../decisions/answerContext.ts';
import { whyNotApprover } from '../../../decisions/answering.ts';
import type { Choice, Decision, ProofEvidence } from '../../../model/decision.ts';
import { useSettings } from '../../../store/settings.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { Approvals } from '../card/Approvals.tsx';
import { AnswerFields } from './AnswerFields.tsx';
import { AnswerStatus } from './AnswerStatus.tsx';
import { Doubts } from './Doubts.tsx';
import { PinnedBar } from './PinnedBar.tsx';
import { ReadingNotes } from './ReadingNotes.tsx';
import type { Answering } from './useAnswer.ts';
import { useAnswerContext } from './useAnswerContext.ts';
import { useChoices } from './useChoices.ts';
import { useDraft } from './useDraft.ts';
import { usePressGuard } from './usePressGuard.ts';
import type { Revealing } from './useReveal.ts';

interface AnswerFormProps {
  decision: Decision;
  proof: ProofEvidence | null;
  answering: Answering;
  revealing: Revealing;
}

export function AnswerForm({ decision, proof, answering, revealing }: AnswerFormProps): ReactNode {
  const { revision, choices, productionTarget } = decision;
  const context = useAnswerContext(decision);
  const name = useSettings((settings) => settings.name);
  const { draft, edit, revised } = useDraft(decision);

  const buttons = useChoices(decision, { ...draft, name, proof }, context, answering);

  const statusId = useId();
  const bar = useRef<HTMLDivElement>(null);
  const guard = usePressGuard(bar, `${revision} ${choices}`);

  const identity = identityIn(context);
  const asksForTarget =
    productionTarget !== null &&
    choices.includes('approve') &&
    whyNotApprover(decision, { ...context, identity }) === null;

  function press(choice: Choice, deliberate: boolean): void {
    const lacking = buttons.press(choice, deliberate);
    if (lacking) focusWithin(bar.current, `[name="${lacking}"]`);
  }

  function wiring(choice: Choice): ComponentProps<'button'> {
    return {
      value: choice,
      'aria-disabled': !guard.armed || answering.isPending || buttons.offBecause(choice) !== null,
      'aria-describedby': statusId,
      ...guard.handlers((deliberate) => press(choice, deliberate)),
    };
  }

  const affirmative = choices.find((choice) => choice === 'approve' || choice === 'reply');

  return (
    <>
      <AnswerFields
        decision={revealing.shown}
        signedIn={identity !== null}
        draft={draft}
        edit={edit}
      />

      <PinnedBar ref={bar}>
        <Approvals decision={decision} />
        <Doubts decision={decision} />
        <ReadingNotes revealing={revealing} />
        {asksForTarget && (
          <TextField
            mono
            name="typedTarget"
            label={`Type the target, ${productionTarget}, to approve`}
            hideLabel
            placeholder="Type the target to approve"
            className="mb-2"
            value={draft.typedTarget}
            onChange={(event) => edit({ typedTarget: event.target.value })}
            onKeyDown={onEnter(() => focusWithin(bar.current, 'button[value="approve"]'))}
          />
        )}

        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          {choices.includes('deny') && (
            <>
              <Button {...wiring('deny')}>Deny</Button>
              <TextField
                name="text"
                label="Reason"
                hideLabel
                placeholder="Reason, needed to deny"
                autoComplete="off"
                className="@max-md:-order-1 flex-1 @max-md:basis-full"
                value={draft.text}
                onChange={(event) => edit({ text: event.target.value })}
                // It also takes an approval's comment, so Enter denies only after Deny was pressed.
                onKeyDown={onEnter(() => buttons.begun === 'deny' && press('deny', guard.armed))}
              />
            </>
          )}
          {affirmative && (
            <Button tone="good" className="ml-auto" {...wiring(affirmative)}>
              {affirmative === 'approve' ? 'Approve' : 'Reply'}
            </Button>
          )}
        </div>

        <div className="flex items-start justify-between gap-3 pt-1">
          <AnswerStatus
            id={statusId}
            decision={decision}
            proof={proof}
            error={answering.error}
            blockedReason={buttons.blockedReason}
            revised={revised}
            offBecause={buttons.offBecause(affirmative ?? 'deny')}
          />
          {choices.includes('hand-back') && (
            <button
              type="button"
              className="link shrink-0 aria-disabled:text-muted aria-disabled:no-underline max-sm:min-h-11"
              {...wiring('hand-back')}
            >
              Hand to terminal
            </button>
          )}
        </div>
      </PinnedBar>
    </>
  );
}

function onEnter(respond: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || event.repeat || event.nativeEvent.isComposing) return;

    // Or this same key would go on to press whichever button has just been given the focus.
    event.preventDefault();
    respond();
  };
}

/** Focuses a control of the card that `bar` belongs to. */
function focusWithin(bar: HTMLElement | null, selector: string): void {
  const control = bar?.closest('article')?.querySelector<HTMLElement>(selector);
  if (!control) return;

  control.focus({ preventScroll: true });

  // The bar is in view already, and on a long card it may cover the fields above it.
  if (!bar?.contains(control)) control.scrollIntoView({ block: 'center' });
}

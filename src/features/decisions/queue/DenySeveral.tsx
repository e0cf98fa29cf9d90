import { type ReactNode, useState } from 'react';
import { answerContextOf, identityIn } from '../../../decisions/answerContext.ts';
import { messageOf } from '../../../model/action.ts';
import type { Decision } from '../../../model/decision.ts';
import { act } from '../../../store/actions.ts';
import { useConfig, useReadOnly } from '../../../store/config.ts';
import { useSend } from '../../../store/mutations.ts';
import { useRows } from '../../../store/rows.ts';
import { useSettings } from '../../../store/settings.ts';
import { Button } from '../../../ui/Button.tsx';
import { Confirm } from '../../../ui/Dialog.tsx';
import { Check, TextField } from '../../../ui/fields.tsx';
import { formatCount, plural } from '../../../ui/format.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { NameField } from '../answer/AnswerFields.tsx';

/** As many as a dialog can list and a person can look through. */
const MAX_OFFERED = 200;

/** The dialog lists the requests as they were when it opened, so that none is denied unseen. */
export function DenySeveral({ waiting }: { waiting: Decision[] }): ReactNode {
  const [offered, setOffered] = useState<Decision[] | null>(null);
  const deniable = waiting.filter(({ choices }) => choices.includes('deny'));

  if (useReadOnly()) return null;

  return (
    <>
      {deniable.length > 1 && (
        <Button small tone="quiet" onClick={() => setOffered(deniable.slice(0, MAX_OFFERED))}>
          Deny several
        </Button>
      )}
      {offered && <DenyDialog offered={offered} onClose={() => setOffered(null)} />}
    </>
  );
}

function DenyDialog({ offered, onClose }: { offered: Decision[]; onClose: () => void }): ReactNode {
  const [listed, setListed] = useState(offered);
  const [chosen, setChosen] = useState<Decision[]>([]);
  const [reason, setReason] = useState('');
  const name = useSettings((settings) => settings.name);
  const needsName = useNeedsName(chosen);

  const denying = useSend(async () => {
    const failures = new Set<string>();
    let failed = 0;

    for (const decision of chosen) {
      try {
        await deny(decision, reason, name);
        setListed((before) => before.filter((each) => each !== decision));
        setChosen((before) => before.filter((each) => each !== decision));
      } catch (error) {
        failed += 1;
        failures.add(messageOf(error));
      }
    }

    if (failed === 0) return;
    throw new Error(
      `${failed} of ${plural(chosen.length, 'denial')} failed. ${[...failures].join(' ')}`,
    );
  });

  return (
    <Confirm
      destructive
      title="Deny several"
      action={`Deny ${plural(chosen.length, 'request')}`}
      offBecause={
        (chosen.length === 0 && 'Choose the requests to deny.') ||
        (reason.trim() === '' && 'Give a reason.') ||
        (needsName && name.trim() === '' && 'Type your name.')
      }
      underWay={denying.isPending && 'Denying.'}
      error={denying.error?.message}
      onConfirm={() => denying.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <fieldset disabled={denying.isPending} aria-label="Requests to deny" className="min-w-0">
        <Check
          label={`All ${formatCount(listed.length)}`}
          className="border-rule border-b font-bold"
          checked={chosen.length === listed.length}
          onChange={({ target }) => setChosen(target.checked ? listed : [])}
        />
        <div className="max-h-[36dvh] overflow-y-auto px-1.5">
          {listed.map((decision) => (
            <Check
              key={decision.key}
              label={<Revealed text={describe(decision)} />}
              checked={chosen.includes(decision)}
              onChange={({ target }) =>
                setChosen(
                  listed.filter((each) =>
                    each === decision ? target.checked : chosen.includes(each),
                  ),
                )
              }
            />
          ))}
        </div>
      </fieldset>
      <TextField
        label="Reason, which each agent is given"
        autoComplete="off"
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      {needsName && <NameField />}
    </Confirm>
  );
}

function describe({ title, environments, asker }: Decision): string {
  return [title, ...new Set(environments), asker.name].join(' · ');
}

function useNeedsName(decisions: Decision[]): boolean {
  const config = useConfig();
  const links = useRows('links');

  return decisions.some((decision) => {
    const link = links.find(({ id }) => id === decision.source);
    return decision.needsName && identityIn(answerContextOf(decision, link, config)) === null;
  });
}

function deny({ source, key, revision }: Decision, text: string, name: string): Promise<unknown> {
  const unused = { picks: [], typedTarget: '', acceptsClipped: false, proof: null };

  return act(source, {
    type: 'answer',
    answer: { ...unused, decisionKey: key, revision, choice: 'deny', text, name },
  });
}

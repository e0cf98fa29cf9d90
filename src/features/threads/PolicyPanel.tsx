import type { ReactNode } from 'react';
import { POLICIES, type Thread } from '../../model/thread.ts';
import { Options, Select } from '../../ui/fields.tsx';
import { Section } from '../../ui/Section.tsx';
import { Problem } from '../../ui/states.tsx';
import { ComposeButton } from './compose/ComposeButton.tsx';
import { useChangeSetting, useKeepsRoster, useThreadSettings } from './data.ts';
import { Person } from './people/Person.tsx';
import { POLICY_WORDS } from './words.ts';

const MEMBERS_SHOWN = 30;

export function PolicyPanel({ thread }: { thread?: Thread }): ReactNode {
  const { policyOverride } = useThreadSettings();
  const change = useChangeSetting();

  const policy = thread?.policy ?? policyOverride;
  const chosen = thread ? thread.chosenPolicy : policyOverride;

  function choose(name: string): void {
    const value = POLICIES.find((each) => each === name) ?? null;
    change.mutate({ name: 'policy', rootId: thread?.familyId, value });
  }

  function describeDefault(): string {
    if (!thread) return 'As each thread declares';

    return policyOverride
      ? `As you chose for every thread (${POLICY_WORDS[policyOverride].name})`
      : `As the thread declares (${POLICY_WORDS[thread.declaredPolicy].name})`;
  }

  return (
    <Section title="Policy">
      <Select
        label={`Whose notes count, in ${thread ? 'this' : 'every'} thread`}
        hint={`${policy ? POLICY_WORDS[policy].meaning : ''} A policy filters what you see, and stops nobody from posting.`}
        value={chosen ?? ''}
        onChange={(event) => choose(event.target.value)}
      >
        <option value="">{describeDefault()}</option>
        <Options of={POLICIES.map((each) => [each, POLICY_WORDS[each].name])} />
      </Select>
      {change.error && <Problem>{change.error.message}</Problem>}
      {thread?.policy === 'roster' && <Members thread={thread} />}
    </Section>
  );
}

function Members({ thread }: { thread: Thread }): ReactNode {
  const { members, familyId } = thread;
  const keepsRoster = useKeepsRoster(thread);

  return (
    <div className="mt-2 flex flex-col items-start gap-1">
      <h3 className="text-muted">{members.length > 0 ? 'Members' : 'No members yet'}</h3>
      {members.slice(0, MEMBERS_SHOWN).map((member) => (
        <Person key={member} id={member} />
      ))}
      {members.length > MEMBERS_SHOWN && <p>and {members.length - MEMBERS_SHOWN} more</p>}
      {keepsRoster && (
        <ComposeButton small intent={{ kind: 'roster', noteId: familyId }}>
          Change roster
        </ComposeButton>
      )}
    </div>
  );
}

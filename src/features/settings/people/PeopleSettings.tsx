import { type ReactNode, type SubmitEvent, useState } from 'react';
import * as v from 'valibot';
import { ACCESS_KEYS, type AccessKey, invitationSchema, type Role } from '../../../model/people.ts';
import { callConfirmed } from '../../../store/passkeys.ts';
import { Button } from '../../../ui/Button.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { Problem } from '../../../ui/states.tsx';
import { ConfirmedButton } from './ConfirmedButton.tsx';
import { LinkDialog } from './LinkDialog.tsx';
import { PersonRow } from './PersonRow.tsx';
import { usePeopleChange, useTeam } from './queries.ts';
import { RoleSelect } from './RoleSelect.tsx';

export function PeopleSettings(): ReactNode {
  return (
    <Fetched query={useTeam()} what="the people">
      {({ items, keys }) => (
        <div className="flex flex-col gap-3">
          {items.length > 0 && (
            <ul aria-label="People">
              {items.map((person) => (
                <PersonRow key={person.name} person={person} />
              ))}
            </ul>
          )}

          <InviteForm />

          <ul aria-label="Access keys" className="flex flex-col gap-1">
            {ACCESS_KEYS.map((kind) => (
              <KeyRow key={kind} kind={kind} isOn={keys[kind] ?? false} />
            ))}
          </ul>
        </div>
      )}
    </Fetched>
  );
}

function InviteForm(): ReactNode {
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('approver');
  const add = usePeopleChange(() =>
    callConfirmed(invitationSchema, 'POST', 'v1/people', { name, role }),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!add.isPending) add.mutate(undefined, { onSuccess: () => setName('') });
  }

  return (
    <form onSubmit={submit} aria-label="Invite a person" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <TextField
          label="Person to invite"
          autoComplete="off"
          required
          className="grow basis-40"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <RoleSelect label="Role" role={role} onChange={setRole} />
        <Button type="submit">Invite</Button>
      </div>

      {add.error && <Problem>{add.error.message}</Problem>}
      {add.data && <LinkDialog title="Invitation" invitation={add.data} onClose={add.reset} />}
    </form>
  );
}

function KeyRow({ kind, isOn }: { kind: AccessKey; isOn: boolean }): ReactNode {
  const flip = (): Promise<unknown> =>
    callConfirmed(v.unknown(), 'PUT', `v1/access-keys/${kind}`, { on: !isOn });

  return (
    <li className="flex items-center justify-between gap-3">
      <span>
        The {kind} access key is <b>{isOn ? 'on' : 'off'}</b>.
      </span>
      <ConfirmedButton
        action={isOn ? 'Switch off' : 'Switch on'}
        subject={`the ${kind} key`}
        run={flip}
      >
        {isOn
          ? 'Every browser and script that uses it is cut off within seconds. Named people and agents stay.'
          : 'Everyone who ever had it can get in again.'}
      </ConfirmedButton>
    </li>
  );
}

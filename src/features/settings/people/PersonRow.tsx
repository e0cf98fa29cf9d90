import { type ReactNode, useState } from 'react';
import * as v from 'valibot';
import { invitationSchema, type PersonEntry, type Role } from '../../../model/people.ts';
import { callConfirmed } from '../../../store/passkeys.ts';
import { Button } from '../../../ui/Button.tsx';
import { formatDateTime, plural } from '../../../ui/format.ts';
import { Problem } from '../../../ui/states.tsx';
import { Belongings } from './Belongings.tsx';
import { ConfirmedButton } from './ConfirmedButton.tsx';
import { LinkDialog } from './LinkDialog.tsx';
import { routeOf, usePeopleChange } from './queries.ts';
import { RoleSelect } from './RoleSelect.tsx';

export function PersonRow({ person }: { person: PersonEntry }): ReactNode {
  const { name } = person;
  const route = routeOf(name);

  // The arrow keys change a select at each press, so a role is sent only when it is saved.
  const [chosen, setChosen] = useState<Role | null>(null);
  const save = usePeopleChange((role: Role) =>
    callConfirmed(v.unknown(), 'PUT', `${route}/role`, { role }),
  );
  const link = usePeopleChange(() => callConfirmed(invitationSchema, 'POST', `${route}/links`));
  const error = save.error ?? link.error;

  return (
    <li data-person={name}>
      <details>
        <summary className="wrap-anywhere cursor-pointer py-1 max-sm:py-2.5">
          <bdi className="font-bold">{name}</bdi> {person.role}{' '}
          <span className="text-muted">· {describe(person)}</span>
        </summary>

        <div className="mb-2 flex flex-col gap-2 border-rule border-l-2 py-1 pl-3">
          <div className="flex flex-wrap items-center gap-2">
            <RoleSelect
              label={`Role of ${name}`}
              hideLabel
              role={chosen ?? person.role}
              onChange={setChosen}
            />
            {chosen !== null && chosen !== person.role && (
              <Button small onClick={() => save.mutate(chosen)}>
                Save role
              </Button>
            )}
            <Button small aria-label={`New link for ${name}`} onClick={() => link.mutate()}>
              New link
            </Button>
            <ConfirmedButton
              action="Remove"
              subject={name}
              run={() => callConfirmed(v.unknown(), 'DELETE', route)}
            >
              Every device of theirs is cut off within seconds, and their approvals of open requests
              stop counting. History keeps their name.
            </ConfirmedButton>
          </div>

          {error && <Problem>{error.message}</Problem>}
          <Belongings person={person} />
        </div>
      </details>

      {link.data && <LinkDialog title="New link" invitation={link.data} onClose={link.reset} />}
    </li>
  );
}

function describe({ devices, passkeys, invitedUntil }: PersonEntry): string {
  if (devices.length + passkeys.length > 0) {
    return `${plural(devices.length, 'device')}, ${plural(passkeys.length, 'passkey')}`;
  }

  return invitedUntil === null
    ? 'needs a new link'
    : `invited, until ${formatDateTime(Date.parse(invitedUntil))}`;
}

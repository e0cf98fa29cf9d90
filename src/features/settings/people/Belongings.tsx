import type { ReactNode } from 'react';
import * as v from 'valibot';
import type { PersonEntry } from '../../../model/people.ts';
import { callConfirmed } from '../../../store/passkeys.ts';
import { formatDateTime } from '../../../ui/format.ts';
import { ConfirmedButton } from './ConfirmedButton.tsx';
import { routeOf } from './queries.ts';

const KINDS = [
  {
    kind: 'devices',
    name: (label: string): string => label,
    effect: 'It is signed out within seconds. Passkeys made on it, and any unused link, go too.',
  },
  {
    kind: 'passkeys',
    name: (label: string): string => `Passkey from ${label}`,
    effect:
      'It can no longer sign in or approve, and its approvals of open requests stop counting.',
  },
] as const;

interface BelongingsProps {
  person: PersonEntry;
  /** The id of the device that is looking. */
  ownDevice?: string | null;
}

/** A person's devices and passkeys. */
export function Belongings({ person, ownDevice }: BelongingsProps): ReactNode {
  const rows = KINDS.flatMap(({ kind, name, effect }) =>
    person[kind].map(({ id, label, createdAt }) => (
      <li key={id} className="flex min-h-8 items-center justify-between gap-3">
        <span className="wrap-anywhere min-w-0">
          {name(label)}{' '}
          <span className="text-muted">
            {id === ownDevice ? 'this device' : `added ${formatDateTime(Date.parse(createdAt))}`}
          </span>
        </span>

        {id !== ownDevice && (
          <ConfirmedButton
            action="Remove"
            subject={name(label)}
            run={() =>
              callConfirmed(v.unknown(), 'DELETE', `${routeOf(person.name)}/${kind}/${id}`)
            }
          >
            {effect}
          </ConfirmedButton>
        )}
      </li>
    )),
  );

  return (
    rows.length > 0 && (
      <ul aria-label={`Devices and passkeys of ${person.name}`} className="flex flex-col gap-1">
        {rows}
      </ul>
    )
  );
}

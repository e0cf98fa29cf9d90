import type { ReactNode } from 'react';
import * as v from 'valibot';
import {
  invitationSchema,
  JOIN_ROUTE,
  OWNER,
  onLocalhost,
  VIEWER,
  whyNoPasskeysAt,
} from '../../../model/people.ts';
import { callConfirmed, createPasskey } from '../../../store/passkeys.ts';
import { callServer } from '../../../store/server.ts';
import { restartAt } from '../../../store/signedIn.ts';
import { Button } from '../../../ui/Button.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { Problem } from '../../../ui/states.tsx';
import { Belongings } from './Belongings.tsx';
import { ConfirmedButton } from './ConfirmedButton.tsx';
import { LinkDialog } from './LinkDialog.tsx';
import { type Account, useAccount, usePeopleChange } from './queries.ts';

const KEY_HOLDERS = new Map([
  [
    OWNER,
    'That is anyone with the full access key. To approve under your own name, invite yourself.',
  ],
  [
    VIEWER,
    'That is anyone with the read-only key. To answer requests, ask an admin to invite you.',
  ],
]);

const newLink = (): Promise<v.InferOutput<typeof invitationSchema>> =>
  callConfirmed(invitationSchema, 'POST', 'v1/me/links');

export function AccountSettings(): ReactNode {
  return (
    <Fetched query={useAccount()} what="your account">
      {(account) => <OwnAccount account={account} />}
    </Fetched>
  );
}

function OwnAccount({ account }: { account: Account }): ReactNode {
  const { name, role, deviceId, passkeys } = account;
  const link = usePeopleChange(newLink);
  const sharedKey = KEY_HOLDERS.get(name);

  async function signOut(): Promise<void> {
    await callServer(v.unknown(), 'DELETE', 'v1/me/session');
    restartAt(document.baseURI);
  }

  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-start justify-between gap-3">
        <p className="wrap-anywhere min-w-0">
          You are <bdi className="font-bold">{name}</bdi>, {role === 'viewer' ? 'a' : 'an'} {role}.{' '}
          <span className="text-muted">{sharedKey}</span>
        </p>
        <ConfirmedButton action="Leave" subject="this console" run={signOut}>
          This signs the browser out. To come back you will need{' '}
          {passkeys.length > 0 ? 'your passkey' : 'a new link'}. What this browser has stored stays
          until you erase it under Journal.
        </ConfirmedButton>
      </div>

      <Belongings person={account} ownDevice={deviceId} />

      <div className="flex flex-wrap gap-3 empty:hidden">
        {name !== VIEWER && <Button onClick={() => link.mutate()}>Add a device</Button>}
        {sharedKey === undefined && <AddPasskey hasOne={passkeys.length > 0} />}
      </div>

      {link.error && <Problem>{link.error.message}</Problem>}
      {link.data && <LinkDialog title="Add a device" invitation={link.data} onClose={link.reset} />}
    </div>
  );
}

function AddPasskey({ hasOne }: { hasOne: boolean }): ReactNode {
  const base = new URL(document.baseURI);
  const flaw = whyNoPasskeysAt(base);
  const local = onLocalhost(base);

  const add = usePeopleChange(async () => {
    if (local === null) return createPasskey();
    if (hasOne) return location.assign(local.href);

    // A cookie does not follow to another host name, so without a passkey it takes a link.
    location.assign(local.href + JOIN_ROUTE + new URL((await newLink()).link).hash);
  });

  return (
    <>
      <Button
        offBecause={(local === null && flaw) || (add.isPending && 'Waiting for the passkey')}
        onClick={() => add.mutate()}
      >
        {local ? 'Move to localhost' : 'Add a passkey'}
      </Button>
      {flaw && <p className="basis-full text-muted">{flaw}</p>}
      {add.error && <Problem className="basis-full">{add.error.message}</Problem>}
    </>
  );
}

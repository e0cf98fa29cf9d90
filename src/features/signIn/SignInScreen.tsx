import { useMutation } from '@tanstack/react-query';
import { type ReactNode, type SubmitEvent, useEffect, useState } from 'react';
import * as v from 'valibot';
import { NO_REPLY } from '../../model/action.ts';
import { JOIN_ROUTE, onLocalhost, whyNoPasskeysAt } from '../../model/people.ts';
import { signInWithPasskey } from '../../store/passkeys.ts';
import { callServer } from '../../store/server.ts';
import { restartAt } from '../../store/signedIn.ts';
import { Button } from '../../ui/Button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Problem } from '../../ui/states.tsx';
import { here, rememberDestination } from './destination.ts';
import { Screen } from './Screen.tsx';

const BAD_KEY = 'That access key is wrong, or has been switched off.';

export default function SignInScreen(): ReactNode {
  useEffect(rememberDestination, []);

  return (
    <Screen title="Sign in">
      {new URLSearchParams(location.search).has('key') && <Problem>{BAD_KEY}</Problem>}
      <p>This browser is not signed in. Once it is, you will be back where you were going.</p>

      <WithPasskey />
      <WithLink />

      <ul className="flex list-disc flex-col gap-1 pl-5 text-muted">
        <li>
          If you are signed in on another device, open Settings there and choose Add a device.
        </li>
        <li>If you are new, ask an admin for an invitation.</li>
        <li>
          If you run this server, <code className="font-mono text-text">swarmdeck open</code> prints
          a link with the access key.
        </li>
      </ul>
    </Screen>
  );
}

function WithPasskey(): ReactNode {
  const signIn = useMutation({
    mutationFn: signInWithPasskey,
    onSuccess: () => restartAt(here().href),
  });

  const flaw = whyNoPasskeysAt(here());
  const local = onLocalhost(here());

  if (local) {
    return (
      <p>
        To use a passkey, go to{' '}
        <a className="link" href={local.href}>
          {local.origin}
        </a>
        .
      </p>
    );
  }

  if (flaw !== null) return <p className="text-muted">{flaw}</p>;

  return (
    <>
      <Button
        tone="good"
        className="self-start"
        offBecause={signIn.isPending && 'Waiting for the passkey'}
        onClick={() => signIn.mutate()}
      >
        Sign in with a passkey
      </Button>
      {signIn.error && <Problem>{signIn.error.message}</Problem>}
    </>
  );
}

function WithLink(): ReactNode {
  const [typed, setTyped] = useState('');
  const signIn = useMutation({ mutationFn: signInWith });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!signIn.isPending) signIn.mutate(typed.trim());
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <TextField
          mono
          required
          label="Invitation link or access key"
          className="grow basis-56"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit">Continue</Button>
      </div>
      {signIn.error && <Problem>{signIn.error.message}</Problem>}
    </form>
  );
}

async function signInWith(typed: string): Promise<void> {
  // Safari 17 has no `URL.parse`.
  const link = URL.canParse(typed) ? new URL(typed) : null;
  if (link?.pathname.endsWith(`/${JOIN_ROUTE}`)) return location.assign(JOIN_ROUTE + link.hash);

  const query = new URLSearchParams({ key: link?.searchParams.get('key') ?? typed });

  await callServer(v.unknown(), 'GET', `v1/me?${query}`).catch((error: Error) => {
    throw error.message === NO_REPLY ? error : new Error(BAD_KEY);
  });
  restartAt(here().href);
}

import { type ReactNode, useState } from 'react';
import { Redirect } from 'wouter';
import { lacksAuthority, policyFor } from '../../decisions/policy.ts';
import { decisionRoute } from '../../model/decision.ts';
import type { Identity, Link } from '../../model/link.ts';
import { signOut } from '../../store/actions.ts';
import { useConfig } from '../../store/config.ts';
import { reportFailure } from '../../store/overlays.ts';
import { changeSettings, useSettings } from '../../store/settings.ts';
import { Button } from '../../ui/Button.tsx';
import { Confirm } from '../../ui/Dialog.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Status } from '../../ui/Status.tsx';
import { Caution } from '../../ui/states.tsx';
import { useQueryString } from '../../ui/url.ts';
import SignInForm from './SignInForm.tsx';

export function IdentitySettings({ links }: { links: Link[] }): ReactNode {
  const name = useSettings((settings) => settings.name);

  const accounts = links.filter(
    (link) => link.identity || link.state === 'sign-in' || link.offers.includes('sign-in'),
  );

  return (
    <div className="flex flex-col gap-4">
      {accounts.map((link) => (
        <Account key={link.key} link={link} />
      ))}
      <TextField
        label="Your name"
        hint="This name is sent with your answers when you are not signed in."
        autoComplete="name"
        value={name}
        onChange={({ target }) => changeSettings({ name: target.value })}
      />
    </div>
  );
}

function Account({ link }: { link: Link }): ReactNode {
  const { identity } = link;

  // Someone who came from a card to sign in is shown the form, and is then taken back.
  const requestId = useQueryString().get('request');
  if (requestId && identity) return <Redirect to={decisionRoute({ requestId })} replace />;

  return (
    <div ref={requestId ? scrollTo : undefined} className="flex flex-col gap-2">
      <h3 className="font-bold">{link.name}</h3>
      {identity && <SignedIn link={link} identity={identity} />}
      {identity && link.state === 'sign-in' && (
        <Caution>This sign-in is no longer accepted.</Caution>
      )}
      {!identity && (
        <p className="text-muted">Not signed in. Approving production takes a sign-in.</p>
      )}
      {(!identity || link.state === 'sign-in') && <SignInForm link={link} />}
    </div>
  );
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function SignedIn({ link, identity }: { link: Link; identity: Identity }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const lack = lacksAuthority(identity, policyFor(true, useConfig().guardrails));

  const authority = (
    <Status signal={lack ? 'off' : 'done'}>{lack ?? 'You may approve production.'}</Status>
  );

  return (
    <div className="flex flex-wrap items-start justify-between gap-3">
      <Facts
        facts={[
          { label: 'Signed in as', value: identity.displayName },
          { label: 'User name', value: identity.username, mono: true },
          { label: 'Roles', value: identity.roles.join(', ') || 'none granted' },
          { label: 'Authority', value: authority },
        ]}
      />
      <Button onClick={() => setConfirming(true)}>Sign out</Button>

      {confirming && (
        <Confirm
          title="Sign out"
          action="Sign out and erase"
          destructive
          onConfirm={() => reportFailure('Sign out', signOut(link.id))}
          onClose={() => setConfirming(false)}
        >
          <p>
            This signs every tab out of {link.name}, and erases the journal that this browser keeps
            of it for {identity.username}, decision history included. Export the history first if
            you need it.
          </p>
        </Confirm>
      )}
    </div>
  );
}

import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import * as v from 'valibot';
import { useLocationProperty } from 'wouter/use-browser-location';
import { ROLES, type Role } from '../../model/people.ts';
import { callServer } from '../../store/server.ts';
import { restartAt } from '../../store/signedIn.ts';
import { Button, pill } from '../../ui/Button.tsx';
import { Loading, Problem } from '../../ui/states.tsx';
import { takeDestination } from './destination.ts';
import { Screen } from './Screen.tsx';

const inviteeSchema = v.object({ name: v.string(), role: v.picklist(ROLES) });

const RIGHTS: Record<Role, string> = {
  viewer: 'As a viewer, you can see everything and change nothing.',
  approver: 'As an approver, you can answer requests and send commands.',
  admin: 'As an admin, you can answer requests, and manage people, agents and runs.',
};

export default function JoinScreen(): ReactNode {
  // A link that is copied from a sentence may bring its full stop along.
  const secret = useLocationProperty(() => /[\da-f]+/.exec(location.hash)?.[0] ?? '');

  const { data: invitee, error } = useQuery({
    queryKey: ['invitation', secret],
    queryFn: () => callServer(inviteeSchema, 'POST', 'v1/invitation', { secret }),
    staleTime: Number.POSITIVE_INFINITY,
  });

  const accept = useMutation({
    mutationFn: () => callServer(inviteeSchema, 'POST', 'v1/invitation/acceptance', { secret }),
    onSuccess: () => restartAt(takeDestination()),
  });

  return (
    <Screen title="Invitation">
      {!invitee && !error && <Loading>Checking the link</Loading>}

      {error && (
        <>
          <Problem>{error.message}</Problem>
          <a href="./" className={`${pill({ tone: 'quiet' })} self-start`}>
            Go to the console
          </a>
        </>
      )}

      {invitee && (
        <>
          <p>
            This link signs this browser in as <bdi className="font-bold">{invitee.name}</bdi>.{' '}
            {RIGHTS[invitee.role]}
          </p>
          <p className="text-muted">It works once, so open it in the browser that you will use.</p>
          <Button
            tone="good"
            className="self-start"
            offBecause={(accept.isPending || accept.isSuccess) && 'Signing in'}
            onClick={() => accept.mutate()}
          >
            Accept
          </Button>
          {accept.error && <Problem>{accept.error.message}</Problem>}
        </>
      )}
    </Screen>
  );
}

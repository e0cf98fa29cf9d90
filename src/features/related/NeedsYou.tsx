import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Decision, decisionRoute } from '../../model/decision.ts';
import { Bracket } from '../../ui/Bracket.tsx';
import { Status } from '../../ui/Status.tsx';
import { Age } from './Age.tsx';

/** Waiting for a person, and for how long. It leads to the request. */
export function NeedsYou({ request }: { request: Decision }): ReactNode {
  return (
    <Link
      to={decisionRoute(request)}
      title={request.title}
      className="tappable relative z-1 sm:py-1"
    >
      <Status signal="needs-you">
        <span className="underline underline-offset-4">Needs you</span> <Age of={request.askedAt} />
      </Status>
    </Link>
  );
}

export function OpenRequests({ requests = [] }: { requests: Decision[] | undefined }): ReactNode {
  return requests.map((request) => (
    <Bracket key={request.key} tone="attention">
      <p className="wrap-anywhere font-bold">{request.title}</p>
      <NeedsYou request={request} />
    </Bracket>
  ));
}

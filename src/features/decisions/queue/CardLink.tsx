import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Decision, decisionRoute } from '../../../model/decision.ts';
import { useQueryString, withQuery } from '../../../ui/url.ts';

interface CardLinkProps {
  decision: Decision;
  className: string;
  onClick?: () => void;
  children: ReactNode;
}

/** A link within the queue. It keeps the filter, so that following it moves no card. */
export function CardLink({ decision, ...link }: CardLinkProps): ReactNode {
  const route = withQuery(decisionRoute(decision), {}, String(useQueryString()));

  // A fresh state makes a second click on the same link a new visit.
  return <Link to={route} state={{}} {...link} />;
}

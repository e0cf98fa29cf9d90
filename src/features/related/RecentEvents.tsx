import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ActivityFilter } from '../../model/activity.ts';
import { Section } from '../../ui/Section.tsx';
import { withQuery } from '../../ui/url.ts';
import { RecentActivity } from '../activity/index.ts';

const SHOWN_EVENTS = 12;

interface RecentEventsProps {
  title: string;
  filter: Pick<ActivityFilter, 'source' | 'agent' | 'thread'>;
}

export function RecentEvents({ title, filter }: RecentEventsProps): ReactNode {
  const all = (
    <Link to={withQuery('/activity', filter)} className="link">
      All in Activity
    </Link>
  );

  return (
    <Section title={title} level={3} aside={all}>
      <RecentActivity filter={filter} limit={SHOWN_EVENTS} />
    </Section>
  );
}

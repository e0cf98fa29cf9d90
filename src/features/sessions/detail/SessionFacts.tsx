import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Session, TokenCounts } from '../../../model/session.ts';
import { Facts } from '../../../ui/Facts.tsx';
import { Figure } from '../../../ui/Figure.tsx';
import { formatCompact, formatCount, formatDateTime, formatUsd } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { withQuery } from '../../../ui/url.ts';
import { Age } from '../../related/index.ts';
import { allTokens } from '../usage.ts';

export function SessionFigures({ session }: { session: Session }): ReactNode {
  const { costUsd, tokens, toolCalls, subagentsRunning } = session;

  return (
    <div className="flex flex-wrap gap-x-6 gap-y-2 sm:gap-x-10">
      <Figure label="cost" value={costUsd === null ? null : formatUsd(costUsd)} />
      <Figure label="tokens" value={tokens && formatCompact(allTokens(tokens))} />
      <Figure label={toolCalls === 1 ? 'tool call' : 'tool calls'} value={formatCount(toolCalls)} />
      {subagentsRunning > 0 && (
        <Figure label="subagents running" tone="active" value={formatCount(subagentsRunning)} />
      )}
    </div>
  );
}

export function SessionFacts({ session }: { session: Session }): ReactNode {
  const { project, projectId, tokens, stuck } = session;

  const workspace = project && session.source === 'swarmd' && (
    <Link to={withQuery('/workspace', { project: projectId })} className="link">
      {project}
    </Link>
  );

  return (
    <Section title={session.isRun ? 'Run' : 'Terminal session'} level={3} className="order-last">
      <Facts
        facts={[
          { label: 'Stuck', value: stuck },
          { label: 'Project', value: workspace || project },
          { label: 'Owner', value: session.owner },
          { label: 'Machine', value: session.machine, mono: true },
          { label: 'Branch', value: session.branch, mono: true },
          { label: 'Folder', value: session.folder, mono: true },
          { label: 'Agent', value: session.agent },
          { label: 'Model', value: session.model ?? 'unknown' },
          { label: 'Tokens', value: tokens && describeTokens(tokens) },
          { label: 'Started', value: formatDateTime(session.startedAt) },
          { label: 'Last seen', value: <Age of={session.lastSeenAt} suffix=" ago" /> },
          { label: 'Id', value: session.id, mono: true },
        ]}
      />
    </Section>
  );
}

function describeTokens({ input, output, cacheWrite, cacheRead }: TokenCounts): string {
  return [
    `${formatCompact(input)} in`,
    `${formatCompact(output)} out`,
    `${formatCompact(cacheWrite)} to cache`,
    `${formatCompact(cacheRead)} from cache`,
  ].join(', ');
}

import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Deploy } from '../../decisions/deploys.ts';
import { decisionRoute } from '../../model/decision.ts';
import { knownFacts } from '../../model/item.ts';
import { Bracket } from '../../ui/Bracket.tsx';
import { Button } from '../../ui/Button.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { Section } from '../../ui/Section.tsx';
import { StatusOf } from '../../ui/Status.tsx';
import { Caution } from '../../ui/states.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { Revealed } from '../../ui/Verbatim.tsx';
import { shortCommit } from './commits.ts';
import { Ago, describeApproval, ENDINGS } from './parts.tsx';

const SHOWN_AT_FIRST = 5;

/** One environment: the last deploy that completed, and then the others, newest first. */
export function Environment({ name, deploys }: { name: string; deploys: Deploy[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const current = deploys.find(({ status }) => status === 'completed');
  const others = deploys.filter((deploy) => deploy !== current);

  return (
    <div data-environment={name} className="min-w-0">
      <Section
        title={
          <span className="wrap-anywhere">
            <Revealed text={name || 'No environment named'} />
          </span>
        }
        aside={
          deploys[0]?.isProduction && name !== 'production' && <Tag tone="bad">Production</Tag>
        }
      >
        {current ? (
          <LastDeployed deploy={current} />
        ) : (
          <Caution>No deploy was seen to complete here.</Caution>
        )}
        {current && current !== deploys[0] && (
          <Caution className="mt-2">
            A later deploy was not seen to complete, and may have changed what is running.
          </Caution>
        )}

        {others.length > 0 && (
          <ul aria-label="Other deploys" className="mt-2">
            {others.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((deploy) => (
              <OtherDeploy key={deploy.id} deploy={deploy} />
            ))}
          </ul>
        )}
        {others.length > SHOWN_AT_FIRST && (
          <Button small tone="quiet" className="mt-2" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : 'Show older'}
          </Button>
        )}
      </Section>
    </div>
  );
}

function LastDeployed({ deploy }: { deploy: Deploy }): ReactNode {
  const { id, title, commit, repo, branch, target, asker, note, at } = deploy;

  return (
    <Bracket
      tone="good"
      data-deploy={id}
      data-status={deploy.status}
      className="flex flex-col gap-1"
    >
      <h3 className="wrap-anywhere font-bold">
        <Link
          to={decisionRoute({ requestId: id })}
          className="tappable underline-offset-4 hover:underline"
        >
          <Revealed text={title} />
        </Link>
      </h3>
      <p className="wrap-anywhere">
        <StatusOf look={ENDINGS.completed} /> <Ago at={at} /> ·{' '}
        <Revealed text={describeApproval(deploy)} />
      </p>
      <Facts
        facts={knownFacts([
          { label: 'Commit', value: commit ?? 'Not named', mono: commit !== null },
          { label: 'Repo', value: repo, mono: true },
          { label: 'Branch', value: branch, mono: true },
          { label: 'Target', value: target, mono: true },
          { label: 'Asked by', value: asker },
          { label: 'Report', value: note },
        ])}
      />
    </Bracket>
  );
}

function OtherDeploy({ deploy }: { deploy: Deploy }): ReactNode {
  const { id, title, commit, status, at } = deploy;

  return (
    <li data-deploy={id} data-status={status} className="border-rule border-b">
      <Link
        to={decisionRoute({ requestId: id })}
        className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-3 py-1.5 pr-1 -outline-offset-3 hover:bg-panel"
      >
        <span className="truncate">
          <Revealed text={title} />
        </span>
        <StatusOf look={ENDINGS[status]} />
        <span className="truncate text-muted">
          {commit && (
            <bdi className="mr-2 font-mono">
              <Revealed text={shortCommit(commit)} />
            </bdi>
          )}
          <Revealed text={describeApproval(deploy)} />
        </span>
        <span className="text-right text-muted">
          <Ago at={at} />
        </span>
      </Link>
    </li>
  );
}

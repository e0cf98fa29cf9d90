import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { deployEnvironment, replacedBy, subjectOf } from '../../decisions/deploys.ts';
import { type Decision, decisionRoute } from '../../model/decision.ts';
import { useDeploys } from '../../store/reports.ts';
import { Status } from '../../ui/Status.tsx';
import { Revealed } from '../../ui/Verbatim.tsx';
import { compareUrl, isSameCommit, shortCommit } from './commits.ts';
import { Ago } from './parts.tsx';

export default function Replaces({ decision }: { decision: Decision }): ReactNode {
  const { data, isError } = useDeploys();

  if (isError) return <span className="text-muted">Earlier deploys could not be loaded.</span>;
  if (data === undefined) return null;

  const subject = subjectOf(decision);
  const environment = deployEnvironment(decision.environments);
  const earlier = data.environments.find(({ name }) => name === environment)?.deploys ?? [];
  const replaced = replacedBy(subject, earlier);

  if (replaced === null) {
    return <span className="text-muted">What this would replace is not known.</span>;
  }

  const { deploy, isInDoubt } = replaced;
  const comparison = compareUrl(subject.repo, deploy.commit, subject.commit);

  return (
    <span data-replaces={deploy.id} className="wrap-anywhere">
      <span className="text-muted">Would replace</span>{' '}
      <Link to={decisionRoute({ requestId: deploy.id })} className="link">
        {deploy.commit ? (
          <bdi className="font-mono">
            <Revealed text={shortCommit(deploy.commit)} />
          </bdi>
        ) : (
          'the deploy'
        )}
      </Link>
      {isSameCommit(deploy.commit, subject.commit) && ', the same commit'}, last seen deployed{' '}
      <Ago at={deploy.at} />.{' '}
      {comparison && (
        <a href={comparison} target="_blank" rel="noopener noreferrer" className="link">
          Compare
        </a>
      )}{' '}
      {isInDoubt && (
        <Status signal="warning" className="align-top">
          A later deploy was not seen to complete.
        </Status>
      )}
    </span>
  );
}

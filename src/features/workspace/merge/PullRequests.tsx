import { type ReactNode, useState } from 'react';
import { whyNoControl } from '../../../store/config.ts';
import { type PullRequest, usePullRequests } from '../../../store/daemon/workspace.ts';
import { Button } from '../../../ui/Button.tsx';
import { Evidence } from '../../../ui/Evidence.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Part } from '../layout/Part.tsx';
import { Row, Rows } from '../layout/Rows.tsx';
import { Code, Details, When } from '../layout/words.tsx';
import type { PartProps } from '../scope.ts';
import { Merge } from './Merge.tsx';
import { taskOf } from './warnings.ts';

const CHECKS = {
  pass: <Status signal="done">Checks passed</Status>,
  fail: <Status signal="failed">Checks failed</Status>,
  pending: <Status signal="busy">Checks running</Status>,
  none: <Status signal="off">No checks</Status>,
  unknown: <Status signal="unknown">Checks unknown</Status>,
};

const REVIEWS = {
  approved: <Status signal="done">Approved</Status>,
  changes: <Status signal="failed">Changes requested</Status>,
  none: <Status signal="idle">Not reviewed</Status>,
  unknown: <Status signal="unknown">Review unknown</Status>,
};

const NONE_LISTED =
  'None is listed. The daemon asks the Git host in the background, so some may follow in a moment. ' +
  'It also lists none where gh or glab is missing or signed out.';

const keyOf = ({ projectId, number }: PullRequest): string => `${projectId}#${number}`;

export function PullRequests({ workspace, scope }: PartProps): ReactNode {
  const pulls = usePullRequests();
  const [chosen, setChosen] = useState<PullRequest | null>(null);
  const [merged, setMerged] = useState<PullRequest | null>(null);

  // The dialog follows the list, and outlasts it: a merge empties the list for a moment.
  const merging = chosen && (pulls.data?.find((pull) => keyOf(pull) === keyOf(chosen)) ?? chosen);

  return (
    <Part name="pull-requests" title="Pull requests">
      <div role="status">
        {merged && (
          <Status signal="done">
            Merged {merged.repo} #{merged.number}.
          </Status>
        )}
      </div>

      <Fetched query={pulls} what="the pull requests">
        {(listed) => (
          <Rows items={listed.filter(scope.includes)} empty={NONE_LISTED}>
            {(pull) => <PullRow key={keyOf(pull)} pull={pull} onMerge={() => setChosen(pull)} />}
          </Rows>
        )}
      </Fetched>

      {merging && (
        <Merge
          pull={merging}
          task={taskOf(merging, workspace.claims)}
          onClose={() => setChosen(null)}
          onMerged={() => {
            setMerged(merging);
            setChosen(null);
          }}
        />
      )}
    </Part>
  );
}

function PullRow({ pull, onMerge }: { pull: PullRequest; onMerge: () => void }): ReactNode {
  const { number, title, url, repo, branch, author, createdAt } = pull;

  return (
    <Row
      data-pull-request={number}
      title={
        <>
          <Evidence text={url} label={`#${number}`} /> {title}
        </>
      }
      actions={
        <Button
          small
          tone="quiet"
          aria-label={`Merge ${repo} #${number}`}
          offBecause={whyNoControl()}
          onClick={onMerge}
        >
          Merge
        </Button>
      }
    >
      <p className="flex flex-wrap gap-x-3">
        {CHECKS[pull.checks ?? 'unknown']}
        {REVIEWS[pull.review ?? 'unknown']}
        {pull.draft && <Status signal="idle">Draft</Status>}
        {!pull.mergeable && <Status signal="warning">Conflicts</Status>}
      </p>
      <Details
        items={[
          repo,
          <Code key="branch" text={branch} />,
          author,
          <When key="at" at={createdAt} />,
        ]}
      />
    </Row>
  );
}

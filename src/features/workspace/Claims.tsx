import { type ReactNode, useState } from 'react';
import { useNow } from '../../store/clock.ts';
import { whyNoControl } from '../../store/config.ts';
import {
  claimIdentity,
  claimState,
  isStanding,
  type Process,
  type TaskClaim,
  useReleaseClaim,
  useRenewClaim,
  type Worktree,
  workAtRisk,
} from '../../store/daemon/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { Confirm } from '../../ui/Dialog.tsx';
import { Check } from '../../ui/fields.tsx';
import { Opener } from '../../ui/Opener.tsx';
import { type Look, Status } from '../../ui/Status.tsx';
import { Caution } from '../../ui/states.tsx';
import { Part } from './layout/Part.tsx';
import { Row, Rows } from './layout/Rows.tsx';
import { Code, Details, When } from './layout/words.tsx';
import type { PartProps } from './scope.ts';
import { describeWork, worktreesOf } from './Worktrees.tsx';

const STATES = new Map<string, Look>([
  ['held', { label: 'Held', signal: 'live' }],
  ['expired', { label: 'Expired', signal: 'warning' }],
  ['orphaned', { label: 'Orphaned', signal: 'warning' }],
  ['released', { label: 'Released', signal: 'off' }],
  ['reaped', { label: 'Reaped', signal: 'off' }],
]);

export function Claims({ workspace, scope }: PartProps): ReactNode {
  // Not by expiry, or renewing a claim would move its buttons.
  const claims = workspace.claims
    .filter(scope.includes)
    .sort(
      (one, other) =>
        Number(isStanding(other)) - Number(isStanding(one)) ||
        (other.acquiredAt ?? 0) - (one.acquiredAt ?? 0),
    );

  return (
    <Part name="claims" title="Claims">
      <Rows items={claims} empty="No task has been claimed.">
        {(claim) => (
          <ClaimRow
            key={`${claim.projectId}/${claim.task}`}
            claim={claim}
            occupants={workspace.processes.filter(({ cwd }) =>
              `${cwd}/`.startsWith(`${claim.worktree}/`),
            )}
            project={scope.nameOf(claim.projectId)}
            worktree={worktreesOf(workspace, claim.projectId).find(
              ({ path }) => path === claim.worktree,
            )}
          />
        )}
      </Rows>
    </Part>
  );
}

interface ClaimProps {
  claim: TaskClaim;
  worktree: Worktree | undefined;
  /** What is running in its worktree. The daemon does not look before deleting it. */
  occupants: Process[];
}

function ClaimRow({ project, ...props }: ClaimProps & { project: string }): ReactNode {
  const { claim } = props;
  const renew = useRenewClaim(claim);
  const state = claimState(claim, useNow());
  const { label, signal } = STATES.get(state) ?? { label: state, signal: 'unknown' };
  const standing = isStanding(claim);

  const actions = standing && (
    <>
      <Button
        small
        aria-label={`Renew ${claim.task}`}
        offBecause={renew.isPending && 'Renewing.'}
        onClick={() => renew.mutate()}
      >
        Renew
      </Button>
      <Opener label="Release" offBecause={whyNoControl()} subject={claim.task}>
        {(close) => <ReleaseClaim {...props} onClose={close} />}
      </Opener>
    </>
  );

  const lease = standing ? (
    <When label={state === 'held' ? 'expires' : 'expired'} at={claim.expiresAt} />
  ) : (
    <When at={claim.releasedAt} />
  );

  return (
    <Row
      data-claim={claim.task}
      data-state={state}
      title={claim.task}
      status={<Status signal={signal}>{label}</Status>}
      actions={actions}
      error={renew.error}
    >
      <Details items={[project, claim.owner, lease]} />
    </Row>
  );
}

/** Force is offered only after the daemon has said what work would be lost. */
function ReleaseClaim(props: ClaimProps & { onClose: () => void }): ReactNode {
  const { claim, worktree, occupants, onClose } = props;
  const release = useReleaseClaim(claim);
  const [atRisk, setAtRisk] = useState<string | null>(null);

  // The tick is for the work that was described, and comes off when there is other work.
  const work = JSON.stringify([
    atRisk,
    worktree && describeWork(worktree),
    occupants.map(({ pid }) => pid),
  ]);
  const [discarded, setDiscarded] = useState<string | null>(null);
  const discard = discarded === work;

  function confirm(): void {
    release.mutate(
      { force: atRisk !== null && discard },
      { onSuccess: onClose, onError: (error) => setAtRisk(workAtRisk(error) ?? atRisk) },
    );
  }

  const unconfirmed = atRisk !== null && !discard && 'Confirm that the work may be lost.';

  return (
    <Confirm
      destructive
      title="Release this claim?"
      action={atRisk === null ? 'Release' : 'Discard and release'}
      basis={claimIdentity(claim)}
      error={release.error?.message}
      offBecause={unconfirmed}
      underWay={release.isPending && 'Releasing.'}
      onConfirm={confirm}
      onClose={onClose}
    >
      <p>
        This takes <bdi className="font-bold">{claim.task}</bdi> from <bdi>{claim.owner}</bdi> and
        deletes the folder <Code text={claim.worktree} />, with any files in it that git ignores.
      </p>
      {worktree && <p className="text-muted">When last looked at: {describeWork(worktree)}.</p>}
      {occupants.map(({ pid, name }) => (
        <Caution key={pid}>
          <bdi>{name}</bdi> (process {pid}) is still running in that folder.
        </Caution>
      ))}

      {atRisk !== null && (
        <Check
          checked={discard}
          onChange={({ target }) => setDiscarded(target.checked ? work : null)}
          label={
            atRisk === 'unpushed'
              ? 'Delete it although its commits have not been pushed'
              : 'Destroy its uncommitted changes and new files for good'
          }
        />
      )}
    </Confirm>
  );
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { StandingApproval } from '../../../decisions/standing.ts';
import { decisionRoute } from '../../../model/decision.ts';
import { sessionRoute } from '../../../model/session.ts';
import { useReadOnly } from '../../../store/config.ts';
import { useRevokeStanding, useStandingApprovals } from '../../../store/standing.ts';
import { Button } from '../../../ui/Button.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { formatClock, formatCount, plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Problem } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

/** What coding agents may now do without asking. */
export function StandingApprovals(): ReactNode {
  const query = useStandingApprovals();
  if (!query.data?.length) return null;

  return (
    <Section title="Standing approvals" detail={formatCount(query.data.length)}>
      <Fetched query={query} what="the standing approvals">
        {(approvals) => (
          <ul>
            {approvals.map((approval) => (
              <Entry key={approval.id} approval={approval} />
            ))}
          </ul>
        )}
      </Fetched>
    </Section>
  );
}

function Entry({ approval }: { approval: StandingApproval }): ReactNode {
  const { id, covers, title, session, token, grantedBy, expiresAt, uses } = approval;
  const revoke = useRevokeStanding(id);
  const readOnly = useReadOnly();

  return (
    <li data-standing={id} className="flex items-center gap-3 border-rule border-b py-2">
      <div className="wrap-anywhere min-w-0 flex-1">
        <Link to={decisionRoute({ requestId: id })} className="font-bold hover:underline">
          <Revealed text={covers.scope === 'call' ? title : `Edits under ${covers.folder}`} />
        </Link>

        <p className="text-muted">
          <Link to={sessionRoute(session)} className="link">
            Session {session.slice(0, 8)}
          </Link>{' '}
          of <bdi>{token}</bdi> · by <bdi>{grantedBy}</bdi> · used {plural(uses, 'time')} · until{' '}
          {formatClock(expiresAt)}
        </p>
        {revoke.error && <Problem>{revoke.error.message}</Problem>}
      </div>

      {!readOnly && (
        <Button
          small
          tone="quiet"
          offBecause={revoke.isPending && 'It is being revoked.'}
          onClick={() => revoke.mutate()}
        >
          Revoke
        </Button>
      )}
    </li>
  );
}

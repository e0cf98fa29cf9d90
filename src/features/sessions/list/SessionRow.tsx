import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { Decision } from '../../../model/decision.ts';
import { sessionRoute, whereaboutsOf } from '../../../model/session.ts';
import { useLink, useRow } from '../../../store/rows.ts';
import { formatCompact, formatUsd } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import { Age } from '../../related/index.ts';
import { SessionStatus, shownState } from '../states.tsx';
import { allTokens } from '../usage.ts';

/** Beside a figure: shown where a row stacks, and otherwise left to the column's heading. */
const UNIT = 'text-muted @3xl:sr-only';

interface SessionRowProps {
  sessionKey: string;
  request: Decision | undefined;
}

export const SessionRow = memo(function SessionRow(props: SessionRowProps): ReactNode {
  const session = useRow('sessions', props.sessionKey);
  const link = useLink(session?.source ?? 'swarmd');
  if (!session) return null;

  const { id, title, doing, branch, model, tokens, costUsd, stuck } = session;
  const whereabouts = whereaboutsOf(session);
  const state = shownState(session, link);

  return (
    <div
      data-session={id}
      data-state={state}
      className="session-row relative border-rule border-b py-1.5 hover:bg-panel"
    >
      <p className="flex gap-2 [grid-area:name]">
        <Link to={sessionRoute(id)} className="truncate font-bold after:absolute after:inset-0">
          {title}
        </Link>
        <bdi className="@max-3xl:hidden min-w-0 shrink-[9] truncate font-mono text-muted">
          {branch}
        </bdi>
      </p>

      <p className="taps-below flex whitespace-nowrap [grid-area:state]">
        <SessionStatus state={state} request={props.request} />
      </p>

      <p className="truncate text-muted [grid-area:doing]">
        {whereabouts && <bdi className="text-text">{whereabouts} · </bdi>}
        {stuck ? <Status signal="warning">Stuck: {stuck}</Status> : doing}
      </p>

      <p className="truncate text-muted [grid-area:model]">{model ?? 'model unknown'}</p>

      <p className="text-right [grid-area:tokens]">
        {tokens ? formatCompact(allTokens(tokens)) : 'unknown'} <span className={UNIT}>tokens</span>
      </p>

      <p className="text-right [grid-area:cost]">
        {costUsd === null && <span className={UNIT}>cost </span>}
        {formatUsd(costUsd)}
      </p>

      <p className="whitespace-nowrap text-right text-muted [grid-area:seen]">
        <span className="sr-only">Seen </span>
        <Age of={session.lastSeenAt} />
      </p>
    </div>
  );
});

export function ColumnHeadings(): ReactNode {
  return (
    <div aria-hidden="true" className="@max-3xl:hidden sticky -top-4 z-2 -mb-2 bg-ground py-1">
      <div className="session-row text-muted">
        <span className="[grid-area:name]">Session</span>
        <span className="[grid-area:state]">State</span>
        <span className="[grid-area:model]">Model</span>
        <span className="text-right [grid-area:tokens]">Tokens</span>
        <span className="text-right [grid-area:cost]">Cost</span>
        <span className="text-right [grid-area:seen]">Seen</span>
      </div>
    </div>
  );
}

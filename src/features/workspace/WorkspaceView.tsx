import { type ReactNode, useMemo } from 'react';
import { hasDaemon } from '../../store/config.ts';
import { useWorkspace, type Workspace } from '../../store/daemon/workspace.ts';
import { Fetched } from '../../ui/Fetched.tsx';
import { useQueryString } from '../../ui/url.ts';
import { NoDaemon } from '../sessions/index.ts';
import { Claims } from './Claims.tsx';
import { GateRuns } from './GateRuns.tsx';
import { Handoffs } from './Handoffs.tsx';
import { Incidents } from './Incidents.tsx';
import { useScrollToPart } from './layout/useScrollToPart.ts';
import { PullRequests } from './merge/PullRequests.tsx';
import { Processes } from './Processes.tsx';
import { Resources } from './Resources.tsx';
import { Summary } from './Summary.tsx';
import { scopeOf } from './scope.ts';
import { SpendPart } from './spend/SpendPart.tsx';
import { Worktrees } from './Worktrees.tsx';

export default function WorkspaceView(): ReactNode {
  const workspace = useWorkspace();

  if (!hasDaemon()) {
    return <NoDaemon shows="the claims, processes, pull requests and spend of a Swarm daemon" />;
  }

  return (
    <Fetched query={workspace} what="the workspace">
      {(loaded) => <Parts workspace={loaded} />}
    </Fetched>
  );
}

function Parts({ workspace }: { workspace: Workspace }): ReactNode {
  const params = useQueryString();
  const projectId = params.get('project') || null;
  const scope = useMemo(
    () => scopeOf(workspace.projects, projectId),
    [workspace.projects, projectId],
  );
  const shared = { workspace, scope };

  const page = useScrollToPart(params.get('show'));

  return (
    <div ref={page} className="@container flex flex-col gap-5">
      <Summary {...shared} />

      <div className="grid items-start gap-x-6 gap-y-5 @4xl:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-5">
          <Claims {...shared} />
          <Resources {...shared} />
          <Processes {...shared} />
          <Handoffs scope={scope} />
          <Worktrees {...shared} />
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          <PullRequests {...shared} />
          <GateRuns {...shared} />
          <Incidents {...shared} />
        </div>
      </div>

      <SpendPart spend={workspace.spend} scope={scope} />
    </div>
  );
}

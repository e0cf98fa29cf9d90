import { type ReactNode, type SubmitEvent, useState } from 'react';
import { Link as RouteLink } from 'wouter';
import type { Link } from '../../model/link.ts';
import { useAction } from '../../store/mutations.ts';
import { useRows } from '../../store/rows.ts';
import { useViewMode } from '../../store/travel.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Opener } from '../../ui/Opener.tsx';
import { Problem } from '../../ui/states.tsx';
import { withQuery } from '../../ui/url.ts';

/** The link on which a workflow's own topic can be followed, if there is one. */
export function useWorkflowLink(): Link | undefined {
  const link = useRows('links').find(({ offers }) => offers.includes('follow-workflow'));
  return useViewMode() === 'live' ? link : undefined;
}

/** Follows any workflow by its id, and lists those that are followed. */
export function Workflows(): ReactNode {
  const link = useWorkflowLink();
  if (!link) return null;

  const followed = link.followedWorkflows ?? [];

  return (
    <Opener
      tone="control"
      label={followed.length > 0 ? `Workflows (${followed.length})` : 'Workflows'}
    >
      {(close) => (
        <Dialog title="Follow a workflow" onClose={close}>
          <div className="flex flex-col gap-3">
            <FollowForm link={link} />
            {followed.map((workflowId) => (
              <Workflow key={workflowId} link={link} workflowId={workflowId} />
            ))}
            <Button className="self-start" onClick={close}>
              Done
            </Button>
          </div>
        </Dialog>
      )}
    </Opener>
  );
}

function FollowForm({ link }: { link: Link }): ReactNode {
  const follow = useAction(link.id);
  const [typed, setTyped] = useState('');

  function submit(event: SubmitEvent): void {
    event.preventDefault();

    follow.mutate(
      { type: 'follow-workflow', workflowId: typed.trim(), follow: true },
      { onSuccess: () => setTyped('') },
    );
  }

  return (
    <form onSubmit={submit} className="flex flex-wrap items-end gap-2">
      <p className="w-full">
        A workflow has a topic of its own. While you follow it, its events join Activity and Tasks.
      </p>
      <TextField
        label="Workflow id"
        mono
        required
        className="flex-1"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button type="submit">Follow</Button>
      {follow.error && <Problem className="w-full">{follow.error.message}</Problem>}
    </form>
  );
}

/** One workflow, with the switch that follows it or stops. */
export function Workflow({ link, workflowId }: { link: Link; workflowId: string }): ReactNode {
  const change = useAction(link.id);
  const followed = link.followedWorkflows?.includes(workflowId) ?? false;

  return (
    <div className="flex flex-wrap items-center justify-between gap-2">
      <RouteLink
        to={withQuery('/activity', { q: workflowId })}
        className="link wrap-anywhere font-mono"
      >
        {workflowId}
      </RouteLink>
      <Button
        small
        tone={followed ? 'quiet' : 'control'}
        onClick={() => change.mutate({ type: 'follow-workflow', workflowId, follow: !followed })}
      >
        {followed ? 'Stop following' : 'Follow'}
      </Button>
      {change.error && <Problem className="w-full">{change.error.message}</Problem>}
    </div>
  );
}

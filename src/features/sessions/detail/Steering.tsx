import type { ReactNode } from 'react';
import type { Session } from '../../../model/session.ts';
import { useReadOnly, whyNoControl } from '../../../store/config.ts';
import {
  type Message,
  type Run,
  useMessages,
  useRuns,
  useSendMessage,
  useSendToRun,
  useStopRun,
} from '../../../store/daemon/runs.ts';
import { Confirm } from '../../../ui/Dialog.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { Opener } from '../../../ui/Opener.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Status } from '../../../ui/Status.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { Composer } from './Composer.tsx';

const RECENT_MESSAGES = 3;

export function Steering({ session }: { session: Session }): ReactNode {
  const readOnly = useReadOnly();
  if (readOnly || session.state === 'ended') return null;
  if (!session.isRun && !session.takesMessages) return null;

  return (
    <Section title="Steer" level={3}>
      {session.isRun ? <SteerRun sessionId={session.id} /> : <MessageTerminal session={session} />}
    </Section>
  );
}

function SteerRun({ sessionId }: { sessionId: string }): ReactNode {
  return (
    <Fetched query={useRuns()} what="the live runs">
      {(runs) => {
        const run = runs.find((listed) => listed.sessionId === sessionId);
        if (!run) return <p className="text-muted">The daemon does not list this run as alive.</p>;

        return <RunControls run={run} />;
      }}
    </Fetched>
  );
}

function RunControls({ run }: { run: Run }): ReactNode {
  return (
    <Composer label="Input for the run" send={useSendToRun(run.id)}>
      <Opener label="Stop run" offBecause={whyNoControl()} small={false}>
        {(close) => <StopRun run={run} onClose={close} />}
      </Opener>
    </Composer>
  );
}

function StopRun({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const stop = useStopRun(run.id);

  return (
    <Confirm
      destructive
      title="Stop this run?"
      action="Stop run"
      basis={run.id}
      error={stop.error?.message}
      underWay={stop.isPending && 'Stopping takes up to five seconds.'}
      onConfirm={() => stop.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        This ends the agent that is working on <bdi className="font-bold">{run.task}</bdi>, in the
        middle of its turn if need be, and withdraws any request that it is waiting on.
      </p>
      <p>
        The claim stays, and so do the files in <bdi className="font-mono">{run.worktree}</bdi>.
      </p>
    </Confirm>
  );
}

function MessageTerminal({ session: { projectId, id } }: { session: Session }): ReactNode {
  const send = useSendMessage(projectId, id);

  return (
    <Fetched query={useMessages(projectId, id)} what="the messages">
      {(messages) =>
        messages === null ? (
          <p className="text-muted">
            This daemon cannot pass a message to a terminal session. Swarm 0.9 and later can.
          </p>
        ) : (
          <>
            <Composer label="Message for the session" send={send} />
            <RecentMessages messages={messages} />
          </>
        )
      }
    </Fetched>
  );
}

function RecentMessages({ messages }: { messages: Message[] }): ReactNode {
  const recent = messages.toSorted((one, other) => other.id - one.id).slice(0, RECENT_MESSAGES);

  return recent.map(({ id, text, deliveredAt }) => (
    <div key={id} className="mt-2 border-rule border-t pt-1">
      <p className="wrap-anywhere line-clamp-2">
        <Revealed text={text} />
      </p>
      {deliveredAt === null ? (
        <Status signal="busy">Held until the session next acts</Status>
      ) : (
        <Status signal="done">Delivered</Status>
      )}
    </div>
  ));
}

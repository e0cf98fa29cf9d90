import { type ReactNode, type SubmitEvent, useId, useState } from 'react';
import { Link } from 'wouter';
import type { CommandDraft } from '../../../model/action.ts';
import type { Agent } from '../../../model/agent.ts';
import { decisionRoute } from '../../../model/decision.ts';
import { keyOf } from '../../../model/item.ts';
import { taskRoute } from '../../../model/task.ts';
import { useReadOnly } from '../../../store/config.ts';
import { useAction } from '../../../store/mutations.ts';
import { useLink } from '../../../store/rows.ts';
import { changeSettings, useSettings } from '../../../store/settings.ts';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Options, TextArea, TextField } from '../../../ui/fields.tsx';
import { Suspense } from '../../../ui/lazy.tsx';
import { Problem } from '../../../ui/states.tsx';
import { FollowedCommand } from '../../tasks/index.ts';

const DEFAULT_TIMEOUT_SECONDS = 30;
const MAX_TIMEOUT_SECONDS = 86_400;

interface Sent {
  id?: string;
  waitsAs?: string;
}

export function SendCommand({ agent }: { agent: Agent }): ReactNode {
  const [open, setOpen] = useState(false);
  const [sent, setSent] = useState<Sent>({});
  if (useReadOnly()) return null;

  function follow(outcome: Sent): void {
    setOpen(false);
    setSent(outcome);
  }

  return (
    <>
      <Button onClick={() => setOpen(true)}>Send command</Button>
      {sent.waitsAs !== undefined && (
        <p role="status">
          Not sent yet.{' '}
          <Link to={decisionRoute({ requestId: sent.waitsAs })} className="link">
            It is waiting for approval.
          </Link>
        </p>
      )}
      {sent.id !== undefined && (
        <Suspense>
          <FollowedCommand taskKey={keyOf(agent.source, sent.id)} />
        </Suspense>
      )}

      {open && (
        <Dialog title="Send a command" onClose={() => setOpen(false)}>
          <CommandForm agent={agent} onSent={follow} onCancel={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

interface CommandFormProps {
  agent: Agent;
  onSent: (outcome: Sent) => void;
  onCancel: () => void;
}

function CommandForm({ agent, onSent, onCancel }: CommandFormProps): ReactNode {
  const link = useLink(agent.source);
  const send = useAction(agent.source, {
    describe: ({ id }) => ({
      text: `Your command to ${agent.name} was sent.`,
      route: id && taskRoute(keyOf(agent.source, id)),
    }),
  });
  const savedName = useSettings(({ name }) => name);
  const capabilitiesId = useId();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();

    const command = draftOf(agent, new FormData(event.currentTarget));
    if (command.name) changeSettings({ name: command.name });

    send.mutate({ type: 'send-command', command }, { onSuccess: onSent });
  }

  const offered = agent.capabilities.length > 0 && (
    <span className="wrap-anywhere line-clamp-2">It offers {agent.capabilities.join(', ')}</span>
  );

  const offBecause =
    link?.state === 'live' ? send.isPending && 'Sending.' : `${link?.name} is not connected.`;

  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <p className="wrap-anywhere">
        To <bdi className="font-bold">{agent.name}</bdi>{' '}
        <span className="font-mono text-muted">{agent.id}</span>
      </p>

      <TextField name="action" label="Action" hint={offered} mono required list={capabilitiesId} />
      <datalist id={capabilitiesId}>
        <Options of={new Map(agent.capabilities.map((each) => [each, each]))} />
      </datalist>

      <TextArea name="instruction" label="Instruction" mono />

      <div className="grid gap-3 sm:grid-cols-2">
        <TextField name="environment" label="Environment, if any" mono />
        <TextField name="host" label="Host, if any" mono />
        <TextField
          name="timeout"
          label="Seconds to wait for an ack"
          type="number"
          required
          min={1}
          max={MAX_TIMEOUT_SECONDS}
          defaultValue={DEFAULT_TIMEOUT_SECONDS}
        />
        {!link?.identity && (
          <TextField name="name" label="Your name" required defaultValue={savedName} />
        )}
      </div>

      {/* Only the source can tell what counts as production. Its refusal says what to type. */}
      <TextField name="typedTarget" label="For production only: type the target again" mono />

      {send.error && <Problem>{send.error.message}</Problem>}

      <div className="flex flex-wrap justify-between gap-3">
        <Button onClick={onCancel}>{send.isPending ? 'Close' : 'Cancel'}</Button>
        <Button type="submit" tone="good" offBecause={offBecause}>
          Send
        </Button>
      </div>
    </form>
  );
}

function draftOf(agent: Agent, form: FormData): CommandDraft {
  const text = (name: string): string => String(form.get(name) ?? '').trim();

  return {
    agentId: agent.id,
    action: text('action'),
    instruction: text('instruction'),
    environment: text('environment'),
    host: text('host'),
    timeoutMs: Number(text('timeout')) * 1000,
    name: text('name'),
    typedTarget: text('typedTarget'),
  };
}

import { type ReactNode, useState } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { Confirm } from '../../../ui/Dialog.tsx';
import { Fetched } from '../../../ui/Fetched.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Problem } from '../../../ui/states.tsx';
import { AddAgentForm } from './AddAgentForm.tsx';
import { type AgentEntry, useAgentTokens, useRemoveAgent } from './tokens.ts';

export default function AgentSettings(): ReactNode {
  const tokens = useAgentTokens();

  return (
    <div className="flex flex-col gap-4">
      <p className="text-muted">
        An agent that runs as the server’s own user needs no token. Give every other agent its own.
      </p>

      <Fetched query={tokens} what="the agent tokens">
        {(agents) =>
          agents.length > 0 && (
            <ul aria-label="Agent tokens" className="flex flex-col gap-2">
              {agents.map((agent) => (
                <AgentRow key={agent.name} agent={agent} />
              ))}
            </ul>
          )
        }
      </Fetched>

      <AddAgentForm />
    </div>
  );
}

function AgentRow({ agent: { name, owner, createdAt } }: { agent: AgentEntry }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const remove = useRemoveAgent();

  return (
    <li className="flex flex-wrap items-center justify-between gap-x-3">
      <div className="min-w-0 wrap-anywhere">
        <span className="font-mono">{name}</span>{' '}
        <span className="text-muted">
          added {formatDateTime(Date.parse(createdAt))}
          {owner && `, owned by ${owner}`}
        </span>
      </div>

      <Button small aria-label={`Remove ${name}`} onClick={() => setConfirming(true)}>
        Remove
      </Button>
      {remove.error && <Problem className="basis-full">{remove.error.message}</Problem>}

      {confirming && (
        <Confirm
          title="Remove a token"
          action="Remove"
          destructive
          onConfirm={() => remove.mutate(name)}
          onClose={() => setConfirming(false)}
        >
          <p>{name} is cut off within seconds, and needs a new token to come back.</p>
        </Confirm>
      )}
    </li>
  );
}

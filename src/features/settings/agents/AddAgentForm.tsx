import { type ReactNode, type SubmitEvent, useState } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { CopyButton } from '../../../ui/CopyButton.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { Problem } from '../../../ui/states.tsx';
import { type AddedAgent, useAddAgent } from './tokens.ts';

export function AddAgentForm(): ReactNode {
  const [name, setName] = useState('');
  const [owner, setOwner] = useState('');
  const add = useAddAgent();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (add.isPending) return;

    add.mutate(
      { name: name.trim(), owner: owner.trim() || null },
      { onSuccess: () => setName('') },
    );
  }

  return (
    <form onSubmit={submit} aria-label="Add an agent" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <TextField
          label="Agent name"
          autoComplete="off"
          autoCapitalize="off"
          required
          className="grow basis-40"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <TextField
          label="Owner (optional)"
          autoComplete="off"
          className="grow basis-40"
          value={owner}
          onChange={({ target }) => setOwner(target.value)}
        />
        <Button type="submit" offBecause={add.isPending && 'Making the token'}>
          Make a token
        </Button>
      </div>

      {add.error && <Problem>{add.error.message}</Problem>}
      {add.data && <NewToken agent={add.data} onDone={add.reset} />}
    </form>
  );
}

function NewToken({ agent, onDone }: { agent: AddedAgent; onDone: () => void }): ReactNode {
  const lines = `export SWARMDECK_URL=${document.baseURI}\nexport SWARMDECK_TOKEN=${agent.token}`;

  return (
    <div role="status" className="flex flex-col gap-2 bg-panel p-3">
      <p>Set these where {agent.name} runs. The token is shown only now.</p>
      <pre className="whitespace-pre-wrap break-all font-mono">{lines}</pre>
      <div className="flex gap-2">
        <CopyButton text={lines} />
        <Button small onClick={onDone}>
          Done
        </Button>
      </div>
    </div>
  );
}

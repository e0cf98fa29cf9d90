import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { Link } from '../../model/link.ts';
import { useAction } from '../../store/mutations.ts';
import { Button } from '../../ui/Button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Problem } from '../../ui/states.tsx';
import { useGoToRequest } from './useGoToRequest.ts';

/** Brings an approval into the queue by its id, for a server that does not list them. */
export function OpenApproval({ link }: { link: Link }): ReactNode {
  const goTo = useGoToRequest();
  const [typed, setTyped] = useState('');
  const open = useAction(link.id);
  const approvalId = typed.trim();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (approvalId === '' || open.isPending) return;

    open.mutate(
      { type: 'open-approval', approvalId },
      {
        onSuccess: ({ id = approvalId }) => {
          setTyped('');
          goTo({ requestId: id });
        },
      },
    );
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-1">
      <div className="flex items-end gap-3">
        <TextField
          mono
          label={`Open a ${link.name} approval by its id`}
          className="flex-1"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button small type="submit" className="sm:mb-1" offBecause={!approvalId && 'Type an id.'}>
          Open
        </Button>
      </div>
      {open.error && <Problem>{open.error.message}</Problem>}
    </form>
  );
}

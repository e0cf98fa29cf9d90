import { type FormEvent, type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { parseNoteId } from '../../../sources/didactyl/nostr/identifiers.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { Problem } from '../../../ui/states.tsx';
import { threadRoute } from '../data.ts';

export function OpenInvitation(): ReactNode {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<string | null>(null);
  const [, navigate] = useLocation();

  function open(event: FormEvent): void {
    event.preventDefault();
    const id = parseNoteId(text);

    if (id.ok) navigate(threadRoute(id.value));
    else setProblem(id.reason);
  }

  return (
    <form onSubmit={open}>
      <div className="flex items-end gap-2">
        <TextField
          mono
          label="Open an invitation"
          placeholder="nostr:nevent1…"
          className="flex-1"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button small type="submit" className="sm:mb-1">
          Open
        </Button>
      </div>
      {problem && <Problem>{problem}</Problem>}
    </form>
  );
}

import { type FormEvent, type ReactNode, useState } from 'react';
import type { DaemonAction } from '../../../store/daemon/client.ts';
import { Button } from '../../../ui/Button.tsx';
import { TextArea } from '../../../ui/fields.tsx';
import { Problem } from '../../../ui/states.tsx';

interface ComposerProps {
  label: string;
  send: DaemonAction<string>;
  /** Other buttons, to stand beside Send. */
  children?: ReactNode;
}

/** What was typed stays until the daemon has taken it. */
export function Composer({ label, send, children }: ComposerProps): ReactNode {
  const [text, setText] = useState('');
  const offBecause = send.isPending ? 'Sending.' : text.trim() === '' && 'Type something to send.';

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!offBecause) send.mutate(text, { onSuccess: () => setText('') });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      <TextArea
        label={label}
        value={text}
        readOnly={send.isPending}
        onChange={({ target }) => setText(target.value)}
      />
      {send.error && <Problem>{send.error.message}</Problem>}

      <div className="flex justify-between gap-3">
        <Button type="submit" offBecause={offBecause}>
          Send
        </Button>
        {children}
      </div>
    </form>
  );
}

import { type ReactNode, type SubmitEvent, useState } from 'react';
import { Button } from '../../../ui/Button.tsx';
import { TextField } from '../../../ui/fields.tsx';
import { formatUtc } from '../wording.ts';
import { type Result, verifyAsOf } from '../workbench.ts';

/** The time that the verdict is for, with a form to verify as of another time. */
export function Clock({ result: { atMs, isAsOf } }: { result: Result }): ReactNode {
  const [typed, setTyped] = useState(() => new Date(atMs).toISOString().slice(0, 19));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    verifyAsOf(Date.parse(`${typed}Z`));
  }

  return (
    <form className="flex flex-col gap-2" onSubmit={submit}>
      <p>
        <span className="text-muted">{isAsOf ? 'As of' : 'Checked at'}</span> {formatUtc(atMs)}
      </p>
      <TextField
        required
        type="datetime-local"
        step={1}
        min="1970-01-01T00:00:00"
        max="9999-12-31T23:59:59"
        label="Verify as of (UTC)"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <div className="flex flex-wrap gap-2">
        <Button small type="submit">
          Use this time
        </Button>
        <Button small tone="quiet" onClick={() => verifyAsOf(null)}>
          Use the present
        </Button>
      </div>
    </form>
  );
}

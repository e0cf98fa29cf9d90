import type { ReactNode } from 'react';
import { Bracket } from '../../../ui/Bracket.tsx';
import { Button } from '../../../ui/Button.tsx';
import { formatCount } from '../../../ui/format.ts';
import { Status } from '../../../ui/Status.tsx';
import type { Work } from '../verifier/Verifier.ts';
import { cancel, useWorkbench, verifyAgain } from '../workbench.ts';

export function Progress({ work: { label, done, total } }: { work: Work }): ReactNode {
  return (
    <Bracket tone="active" className="flex max-w-2xl flex-col items-start gap-3">
      <div role="status" className="font-display text-title uppercase">
        <Status signal="busy">Verifying</Status>
      </div>
      <p className="text-muted">
        {label}
        {total > 0 && `: ${formatCount(done)} of ${formatCount(total)}`}
      </p>
      <progress aria-label={label} className="w-full accent-active" max={total || 1} value={done} />
      <Button onClick={cancel}>Cancel</Button>
    </Bracket>
  );
}

export function Stopped({ because }: { because: string }): ReactNode {
  const canResume = useWorkbench(({ opened }) => opened !== null);

  return (
    <Bracket tone="muted" className="flex flex-col items-start gap-3">
      <h2 className="font-display text-title uppercase">
        <Status signal="off">No verdict</Status>
      </h2>
      <p role="alert">{because}</p>
      {canResume && <Button onClick={verifyAgain}>Verify again</Button>}
    </Bracket>
  );
}

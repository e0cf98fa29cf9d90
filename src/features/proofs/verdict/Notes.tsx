import type { ReactNode } from 'react';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import type { Result } from '../workbench.ts';

export function Notes({ result }: { result: Result }): ReactNode {
  return result.bundle.notes.map((note) => (
    <Caution key={note}>
      <Revealed text={note} />
    </Caution>
  ));
}

import type { ReactNode } from 'react';
import { Revealed } from './Verbatim.tsx';

/** Someone else's text within a line. It can neither hide characters nor reorder its neighbours. */
export function Isolated({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <bdi className={className}>
      <Revealed text={text} />
    </bdi>
  );
}

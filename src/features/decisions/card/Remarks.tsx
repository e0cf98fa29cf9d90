import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { Revealed } from '../../../ui/Verbatim.tsx';

/** What was said about a request without deciding it. */
export function Remarks({ decision: { remarks } }: { decision: Decision }): ReactNode {
  if (remarks.length === 0) return null;

  return (
    <ul aria-label="Remarks" className="wrap-anywhere border-rule border-l-2 pl-2 text-muted">
      {remarks.map((remark) => (
        <li key={remark}>
          <Revealed text={remark} />
        </li>
      ))}
    </ul>
  );
}

import type { ReactNode } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { useLink, useRow } from '../../../store/rows.ts';
import { Caution } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { doubtsAbout } from './doubtsAbout.ts';

export function Doubts({ decision }: { decision: Decision }): ReactNode {
  const asker = useRow('agents', decision.asker.agentKey);
  const doubts = doubtsAbout(decision, useLink(decision.source), asker);

  if (doubts.length === 0) return null;

  return (
    <div data-doubts={doubts.length} className="wrap-anywhere pb-2">
      {doubts.map((doubt) => (
        <Caution key={doubt}>
          <Revealed text={doubt} />
        </Caution>
      ))}
    </div>
  );
}

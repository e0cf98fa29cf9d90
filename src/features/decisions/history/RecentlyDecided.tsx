import { type ReactNode, useMemo } from 'react';
import { Link } from 'wouter';
import { decisionRoute } from '../../../model/decision.ts';
import { useRows } from '../../../store/rows.ts';
import { Empty } from '../../../ui/states.tsx';
import { SUMMARY_ROW, Summary } from '../Summary.tsx';
import { STATE_WORDS } from '../wording.ts';
import { historyOf, lastKnownAt } from './records.ts';

/** The last few requests to close, each a link to its record. It has no heading. */
export function RecentlyDecided({ limit = 5 }: { limit?: number }): ReactNode {
  const decisions = useRows('decisions');
  const recent = useMemo(() => historyOf(decisions).slice(0, limit), [decisions, limit]);

  if (recent.length === 0) return <Empty>Nothing has been decided yet.</Empty>;

  return (
    <ul>
      {recent.map((decision) => (
        <li key={decision.key} className="border-rule border-b">
          <Link to={decisionRoute(decision)} className={SUMMARY_ROW}>
            <Summary
              state={STATE_WORDS[decision.state]}
              title={decision.title}
              at={lastKnownAt(decision)}
            />
          </Link>
        </li>
      ))}
    </ul>
  );
}

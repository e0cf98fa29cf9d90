import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { getNow } from '../../../store/clock.ts';
import { useRows } from '../../../store/rows.ts';
import { Button } from '../../../ui/Button.tsx';
import { download, fileStamp } from '../../../ui/download.ts';
import { TextField } from '../../../ui/fields.tsx';
import { formatCount } from '../../../ui/format.ts';
import { MoreButton } from '../../../ui/MoreButton.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Empty } from '../../../ui/states.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import type { Slot } from '../queue/slots.ts';
import { historyAsCsv, historyAsJson } from './export.ts';
import { HistoryEntry } from './HistoryEntry.tsx';
import { historyOf, matchesQuery } from './records.ts';

const PAGE_SIZE = 100;

interface HistoryProps {
  /** A request that still has its card in the queue is exported, but not listed twice. */
  slots: Slot[];
  /** The request that the address names. It is listed however old it is. */
  linkedId: string | null;
}

export function History({ slots, linkedId }: HistoryProps): ReactNode {
  const decisions = useRows('decisions');
  const query = useQueryString().get('q') ?? '';
  const [limit, setLimit] = useState(PAGE_SIZE);

  const settledQuery = useDeferredValue(query);
  const matching = useMemo(
    () => historyOf(decisions).filter((decision) => matchesQuery(decision, settledQuery)),
    [decisions, settledQuery],
  );

  const queued = new Set(slots.map((slot) => slot.decision.key));
  const listable = matching.filter((decision) => !queued.has(decision.key));
  const listed = listable.filter((decision, index) => index < limit || decision.id === linkedId);

  return (
    <Section
      title="History"
      detail={formatCount(matching.length)}
      aside={<Exports history={matching} />}
    >
      <TextField
        type="search"
        label="Search the history"
        hideLabel
        placeholder="Search by request, person or reason"
        className="mb-1"
        value={query}
        onChange={(event) => changeQueryString({ q: event.target.value }, { replace: true })}
      />

      {listed.map((decision) => (
        <HistoryEntry key={decision.key} decision={decision} />
      ))}

      {matching.length === 0 && (
        <Empty>{query ? 'No decision matches.' : 'Nothing has been decided yet.'}</Empty>
      )}
      {listable.length > listed.length && (
        <MoreButton className="mt-3" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show older
        </MoreButton>
      )}
    </Section>
  );
}

function Exports({ history }: { history: Decision[] }): ReactNode {
  const offBecause = history.length === 0 && 'There is nothing to export.';

  function save(extension: string, type: string, text: string): void {
    download(`swarmdeck-decisions-${fileStamp(getNow())}.${extension}`, new Blob([text], { type }));
  }

  return (
    <>
      <Button
        small
        aria-label="Export JSON"
        offBecause={offBecause}
        onClick={() => save('json', 'application/json', historyAsJson(history, getNow()))}
      >
        JSON
      </Button>
      <Button
        small
        aria-label="Export CSV"
        offBecause={offBecause}
        onClick={() => save('csv', 'text/csv', historyAsCsv(history))}
      >
        CSV
      </Button>
    </>
  );
}

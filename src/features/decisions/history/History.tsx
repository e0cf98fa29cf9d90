import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useDeferredValue } from 'react';
import type { Decision } from '../../../model/decision.ts';
import { getNow } from '../../../store/clock.ts';
import { Button } from '../../../ui/Button.tsx';
import { download, fileStamp } from '../../../ui/download.ts';
import { TextField } from '../../../ui/fields.tsx';
import { formatCount } from '../../../ui/format.ts';
import { MoreButton } from '../../../ui/MoreButton.tsx';
import { Section } from '../../../ui/Section.tsx';
import { Caution, Empty, Loading, Problem } from '../../../ui/states.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import type { Slot } from '../queue/slots.ts';
import { historyAsCsv, historyAsJson } from './export.ts';
import { HistoryEntry } from './HistoryEntry.tsx';
import { useHistory } from './useHistory.ts';

interface HistoryProps {
  /** A request that still has its card in the queue is exported, but not listed twice. */
  slots: Slot[];
  /** The request that the address names. It is listed however old it is. */
  linked: Decision | undefined;
}

const FORMATS = {
  json: { type: 'application/json', write: historyAsJson },
  csv: { type: 'text/csv', write: historyAsCsv },
};

type Format = keyof typeof FORMATS;

export function History({ slots, linked }: HistoryProps): ReactNode {
  const query = useQueryString().get('q') ?? '';
  const settledQuery = useDeferredValue(query);
  const history = useHistory(settledQuery);
  const { decisions, count, isCountWhole, isLoading, withheld, error, showOlder } = history;

  const save = useMutation({
    async mutationFn(format: Format) {
      const { type, write } = FORMATS[format];
      const text = write({ ...(await history.whole()), query: settledQuery, at: getNow() });

      download(`swarmdeck-decisions-${fileStamp(getNow())}.${format}`, new Blob([text], { type }));
    },
  });

  const queued = new Set(slots.map((slot) => slot.decision.key));
  const isExtra =
    linked && !linked.open && query === '' && !decisions.some(({ key }) => key === linked.key);
  const listed = [...decisions, ...(isExtra ? [linked] : [])].filter(({ key }) => !queued.has(key));

  const exportButton = (format: Format): ReactNode => (
    <Button
      key={format}
      small
      aria-label={`Export ${format.toUpperCase()}`}
      offBecause={
        (count === 0 && 'There is nothing to export.') || (save.isPending && 'Exporting.')
      }
      onClick={() => save.mutate(format)}
    >
      {format.toUpperCase()}
    </Button>
  );

  return (
    <Section
      title="History"
      detail={`${formatCount(count)}${isCountWhole ? '' : '+'}`}
      aside={[exportButton('json'), exportButton('csv')]}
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

      {save.error && <Problem>Nothing was exported. {save.error.message}</Problem>}
      {error && <Caution>This list may be incomplete. {error.message}</Caution>}
      {withheld && <Caution>Some requests are left out. {withheld}</Caution>}

      {listed.map((decision) => (
        <HistoryEntry key={decision.key} decision={decision} />
      ))}

      {count === 0 && isLoading && <Loading />}
      {count === 0 && !isLoading && !error && isCountWhole && (
        <Empty>{query ? 'No decision matches.' : 'Nothing has been decided yet.'}</Empty>
      )}
      {showOlder && (
        <MoreButton className="mt-3" onClick={showOlder}>
          Show older
        </MoreButton>
      )}
    </Section>
  );
}

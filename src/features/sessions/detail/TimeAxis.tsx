import clsx from 'clsx';
import { type CSSProperties, memo, type ReactNode } from 'react';
import type { CallState, Entry } from '../../../sessions/transcriptEntries.ts';
import { formatClock, plural } from '../../../ui/format.ts';
import { Section } from '../../../ui/Section.tsx';
import { Tabs } from '../../../ui/Tabs.tsx';
import { changeQueryString, useQueryString } from '../../../ui/url.ts';
import { CALL_STATES, formatDuration, revealEntry, shownCallState } from './calls.ts';
import { type Lane, lanesOf, lastEventAt } from './lanes.ts';

const SPANS = [
  { value: 'all', label: 'All' },
  { value: 'last', label: 'Last prompt' },
] as const;

/** A call that did not simply finish is drawn hollow, so that it stands out in greyscale too. */
const BARS: Record<CallState, string> = {
  done: 'bg-control',
  running: 'bg-active',
  asking: 'border-2 border-attention',
  failed: 'z-1 border-2 border-bad',
  refused: 'z-1 border-2 border-bad',
  unfinished: 'border-2 border-muted',
};

/** Room at the right for a call that is still open, as a share of the axis. */
const OPEN_END = 0.04;

const ROW =
  'grid grid-cols-[5.5rem_minmax(0,1fr)] items-center gap-x-3 sm:grid-cols-[9rem_minmax(0,1fr)]';

interface TimeAxisProps {
  entries: Entry[];
  isLive: boolean;
}

/** When each call ran. The transcript says all the same, so the bars are for the pointer alone. */
export const TimeAxis = memo(function TimeAxis({ entries, isLive }: TimeAxisProps): ReactNode {
  const prompts = entries.filter((entry) => entry.kind === 'prompt');
  const span = useQueryString().get('span') === 'last' && prompts.length > 1 ? 'last' : 'all';
  const from = (span === 'last' ? prompts.at(-1) : entries[0])?.at ?? 0;

  const shown = entries.filter(({ at }) => at >= from);
  const lanes = lanesOf(shown);
  const to = Math.max(lastEventAt(shown), from + 1);
  const calls = lanes.flatMap(({ tracks }) => tracks.flat()).length;

  if (span === 'all' && calls === 0 && lanes.length === 1) return null;

  function place(start: number, end: number | null): CSSProperties {
    const share = (at: number): number => ((at - from) / (to - from)) * (1 - OPEN_END);
    const width = (end === null ? 1 : share(end)) - share(start);

    return { left: `${share(start) * 100}%`, width: `${Math.max(0, width) * 100}%` };
  }

  const spans = prompts.length > 1 && (
    <Tabs
      label="Span of the time axis"
      options={SPANS}
      value={span}
      onChange={(value) => changeQueryString({ span: value === 'all' ? null : value })}
    />
  );

  return (
    <Section
      title="Time"
      level={3}
      detail={`${plural(calls, 'call')} in ${formatDuration(to - from)}`}
      aside={spans}
    >
      <div
        role="img"
        aria-label={`Tool calls over time, in lanes: ${lanes.map(({ name }) => name).join(', ')}`}
      >
        {lanes.map((lane) => (
          <LaneRow key={lane.key} lane={lane} isLive={isLive} place={place} />
        ))}

        <div className={clsx(ROW, 'text-muted')}>
          <span />
          <div
            className="flex justify-between font-mono"
            style={{ marginRight: `${OPEN_END * 100}%` }}
          >
            <span>{formatClock(from)}</span>
            <span className="max-sm:hidden">{formatClock((from + to) / 2)}</span>
            <span>{formatClock(to)}</span>
          </div>
        </div>
      </div>
    </Section>
  );
});

interface LaneRowProps {
  lane: Lane;
  isLive: boolean;
  place: (start: number, end: number | null) => CSSProperties;
}

function LaneRow({ lane: { name, life, tracks }, isLive, place }: LaneRowProps): ReactNode {
  return (
    <div data-lane={name} className={clsx(ROW, 'border-rule border-b py-1')}>
      <bdi className={clsx('truncate', life && 'text-frame-alt')}>{name}</bdi>

      <div className="relative flex min-h-4 flex-col justify-center gap-0.5">
        {life && (
          <span className="edged absolute h-0.5 bg-frame-alt" style={place(life.from, life.to)} />
        )}

        {tracks.map((track) => (
          <div key={track[0]?.key} className="relative h-4">
            {track.map(({ key, tool, argument, state, at, endedAt }) => (
              <span
                key={key}
                title={`${tool} ${argument}: ${CALL_STATES[shownCallState(state, isLive)].label}`}
                onPointerUp={() => revealEntry(key)}
                style={place(at, endedAt)}
                className={clsx(
                  'edged absolute h-full min-w-1.5 cursor-pointer outline outline-ground',
                  BARS[shownCallState(state, isLive)],
                )}
              />
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}

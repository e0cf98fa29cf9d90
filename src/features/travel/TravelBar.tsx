import { type ReactNode, useState } from 'react';
import { returnToLive, seek, type Travel } from '../../store/travel.ts';
import { Button } from '../../ui/Button.tsx';
import { Options, Select } from '../../ui/fields.tsx';
import { formatDateTime, plural } from '../../ui/format.ts';
import { Opener } from '../../ui/Opener.tsx';
import { Sparkline } from '../../ui/Sparkline.tsx';
import { Caution } from '../../ui/states.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { GapNotice, GapShading } from './Gaps.tsx';
import { SaveRecording } from './SaveRecording.tsx';
import { usePlayback } from './usePlayback.ts';

const SPEEDS = [1, 10, 60, 600];

/** Stands above every view for as long as this tab shows the past. */
export default function TravelBar({ travel }: { travel: Travel }): ReactNode {
  const { span, at, recording } = travel;
  const [speed, setSpeed] = useState(10);
  const [playing, setPlaying] = usePlayback(speed);

  return (
    <section
      aria-label="Time travel"
      data-travel={recording === null ? 'journal' : 'recording'}
      className="mx-2 flex flex-wrap items-center gap-x-3 gap-y-1 border-attention border-b-4 pb-2 sm:mt-3 sm:mr-1 sm:ml-6"
    >
      <Tag>{recording === null ? 'The past' : 'Recording'}, read-only</Tag>
      <time className="font-mono text-attention">{formatDateTime(at)}</time>
      {recording !== null && <bdi className="max-w-56 truncate text-muted">{recording}</bdi>}

      <Scrubber travel={travel} onGrab={() => setPlaying(false)} />

      <Button small className="w-16" onClick={() => setPlaying(!playing)}>
        {playing ? 'Pause' : 'Play'}
      </Button>
      <Select
        label="Speed"
        hideLabel
        value={speed}
        onChange={({ target }) => setSpeed(Number(target.value))}
      >
        <Options of={SPEEDS.map((each) => [each, `${each} ×`])} />
      </Select>
      <Opener label="Export">{(close) => <SaveRecording travel={travel} onClose={close} />}</Opener>
      <Button small onClick={returnToLive}>
        Return to live
      </Button>

      <GapNotice span={span} at={at} />
      {span.unreadable > 0 && (
        <Caution className="w-full">
          {plural(span.unreadable, 'entry', 'entries')} could not be read, so this may be
          incomplete.
        </Caution>
      )}
      {span.unverified > 0 && (
        <Caution className="w-full">
          {plural(span.unverified, 'Nostr note')} could not be verified, because masking a secret
          breaks the signature.
        </Caution>
      )}
    </section>
  );
}

function Scrubber({ travel, onGrab }: { travel: Travel; onGrab: () => void }): ReactNode {
  const { from, to, density } = travel.span;
  // The slider moves at once. The views follow as fast as the engine can build them.
  const [wanted, setWanted] = useState<number | null>(null);

  const seconds = Math.ceil((to - from) / 1000);
  const at = wanted ?? travel.at;

  async function moveTo(second: number): Promise<void> {
    const replayAt = Math.min(to, from + second * 1000);

    onGrab();
    setWanted(replayAt);
    await seek(replayAt);
    setWanted(null);
  }

  return (
    <div className="min-w-0 grow basis-56">
      <div className="relative mx-2">
        <Sparkline values={density} className="h-4 w-full text-line" />
        <GapShading span={travel.span} />
      </div>
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={formatDateTime(at)}
        max={seconds}
        value={at >= to ? seconds : Math.round((at - from) / 1000)}
        onChange={({ target }) => moveTo(target.valueAsNumber)}
        className="block h-6 w-full accent-attention"
      />
    </div>
  );
}

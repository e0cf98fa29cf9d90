import type { ReactNode } from 'react';
import type { Gap, Link } from '../../model/link.ts';
import { useLiveNow } from '../../store/clock.ts';
import { Bracket } from '../../ui/Bracket.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { formatAge, formatCount, formatDateTime } from '../../ui/format.ts';
import { Status, toneOf } from '../../ui/Status.tsx';
import { Caution } from '../../ui/states.tsx';
import { Revealed } from '../../ui/Verbatim.tsx';
import { describeLink } from './linkWords.ts';

/** One source: whether we hear it, what is wrong, and how complete its picture is. */
export function SourceCard({ link }: { link: Link }): ReactNode {
  const now = useLiveNow();
  const { word, signal } = describeLink(link);
  const heard = link.heardAt === null ? 'nothing yet' : `${formatAge(now - link.heardAt)} ago`;

  return (
    <Bracket tone={toneOf(signal)} data-source-card={link.id} className="flex flex-col gap-2">
      <div className="flex flex-wrap justify-between gap-x-3">
        <h3 className="font-bold">{link.name}</h3>
        <Status signal={signal}>
          <span className="inline-block first-letter:uppercase">{word}</span>
          {link.detail !== null && ` · ${link.detail}`}
        </Status>
      </div>

      {link.problems.map(({ cause, remedy }) => (
        <div key={cause} className="wrap-anywhere">
          <Status signal={link.state === 'down' ? 'failed' : 'warning'}>{cause}</Status>
          <p className="pl-5">{remedy}</p>
        </div>
      ))}
      {link.behind && (
        <Caution>Events are arriving faster than they can be taken in. None is dropped.</Caution>
      )}
      {link.blindSpots.map((sentence) => (
        <Caution key={sentence}>{sentence}</Caution>
      ))}

      <Facts
        facts={[
          { label: 'In this state', value: `for ${formatAge(now - link.since)}` },
          { label: 'Last heard', value: heard },
          ...link.facts.map((fact) => ({ ...fact, value: <PortKeptWhole text={fact.value} /> })),
          {
            label: 'Gaps',
            value: <Lines none="none known" lines={link.gaps.map(describeGap).reverse()} />,
          },
          {
            label: 'Frames refused',
            value: <Lines none="none" lines={describeRefusals(link, now)} />,
          },
          { label: 'Evicted', value: <Lines none="nothing" lines={describeEvictions(link)} /> },
        ]}
      />
    </Bracket>
  );
}

/** An address that is too long for its line wraps before its port, and not inside it. */
function PortKeptWhole({ text }: { text: string }): ReactNode {
  const [, host = text, rest = ''] = /^(\w+:\/\/[^/]+)(:\d.*)$/.exec(text) ?? [];

  return (
    <>
      <Revealed text={host} />
      <wbr />
      <Revealed text={rest} />
    </>
  );
}

/** A long list would bury the next source. */
const LINES_SHOWN = 4;

function Lines({ lines, none }: { lines: string[]; none: string }): ReactNode {
  if (lines.length === 0) return none;

  const items = [...new Set(lines)].map((line) => <li key={line}>{line}</li>);
  const rest = items.slice(LINES_SHOWN);

  return (
    <>
      <ul>{items.slice(0, LINES_SHOWN)}</ul>
      {rest.length > 0 && (
        <details>
          <summary className="link">{rest.length} more</summary>
          <ul>{rest}</ul>
        </details>
      )}
    </>
  );
}

function describeGap({ from, to, reason }: Gap): string {
  return `${formatAge(to - from)} from ${formatDateTime(from)}: ${reason}`;
}

function describeRefusals({ refusals }: Link, now: number): string[] {
  return refusals
    .toSorted((a, b) => b.count - a.count)
    .map(({ count, reason, lastAt }) => {
      return `${formatCount(count)} × ${reason}, last ${formatAge(now - lastAt)} ago`;
    });
}

function describeEvictions({ evictions }: Link): string[] {
  return evictions.map(({ what, count }) => `${what}: ${formatCount(count)}`);
}

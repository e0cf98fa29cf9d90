import type { Link } from '../../model/link.ts';
import { plural } from '../../ui/format.ts';
import type { Signal } from '../../ui/Status.tsx';

export function describeLink(link: Link): { word: string; signal: Signal } {
  switch (link.state) {
    case 'connecting':
      return { word: 'connecting', signal: 'busy' };
    case 'stalled':
      return { word: 'stalled', signal: 'warning' };
    case 'down':
      return { word: 'down', signal: 'failed' };
    case 'sign-in':
      return { word: 'sign in', signal: 'needs-you' };
    case 'live':
      if (link.catchingUp) return { word: 'catching up', signal: 'busy' };
      if (link.behind) return { word: 'behind', signal: 'warning' };

      return link.problems.length > 0
        ? { word: 'live in part', signal: 'warning' }
        : { word: 'live', signal: 'live' };
  }
}

/** What is known to be missing from the screen: "No gaps · 3 frames refused". */
export function describeCompleteness(links: Link[]): string {
  const gaps = links.flatMap((link) => link.gaps).length;
  const refused = total(links.flatMap((link) => link.refusals));
  const evicted = total(links.flatMap((link) => link.evictions));

  return [
    gaps === 0 ? 'No known gaps' : plural(gaps, 'gap'),
    refused > 0 && `${plural(refused, 'frame')} refused`,
    evicted > 0 && `${plural(evicted, 'old item')} evicted`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function total(tallies: { count: number }[]): number {
  return tallies.reduce((sum, tally) => sum + tally.count, 0);
}

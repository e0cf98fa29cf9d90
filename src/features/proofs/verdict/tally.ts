import { meetsPin } from '../../../chio/intake/pin.ts';
import { formatCount } from '../../../ui/format.ts';
import { VERDICTS } from '../wording.ts';
import type { Result } from '../workbench.ts';

/** As in "1 verified, 11 rejected. 12 of 12 as pinned." */
export function tally(results: Result[]): string {
  const counts = Object.keys(VERDICTS).flatMap((word) => {
    const { length } = results.filter(({ verdict }) => verdict.verdict === word);
    return length > 0 ? `${formatCount(length)} ${word}` : [];
  });

  const pinned = results.filter(({ bundle }) => bundle.pin);
  const asPinned = `${pinned.filter(isAsPinned).length} of ${pinned.length} as pinned.`;
  return `${counts.join(', ')}.${pinned.length > 0 ? ` ${asPinned}` : ''}`;
}

export function isAsPinned({ verdict, bundle: { pin } }: Result): boolean {
  return pin !== undefined && meetsPin(verdict, pin);
}

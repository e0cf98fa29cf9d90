import { type NostrEvent, tagValues } from '../nostr/event.ts';

export interface Range {
  from: bigint;
  to: bigint;
}

export interface Subtask {
  key: string;
  range: Range | null;
  /** Found in prose, as opposed to stated in a tag. */
  inferred: boolean;
}

/** `[a, b]`, or `a-b` where it is not a piece of a date, a decimal or a grouped number. */
const RANGE = /\[\s*(\d+)\s*,\s*(\d+)\s*\]|(?<![\d,.-])(\d+)[-–](\d+)(?![\d-]|[,.]\d)/g;

/** What a claim or result covers: its tags, else its first line's ranges, else all its ranges. */
export function subtasksOf(event: NostrEvent): Subtask[] {
  const [headline = ''] = event.content.trim().split('\n', 1);

  return firstOf(
    () => taggedSubtasks(event),
    () => rangesIn(headline),
    () => rangesIn(event.content),
  );
}

/** The parts that a plan lists. Plans also name the whole range, which is no part. */
export function plannedSubtasks(event: NostrEvent): Subtask[] {
  return firstOf(
    () => taggedSubtasks(event),
    () => innermost(rangesIn(event.content)),
  );
}

/** Ranges that only touch, like 1-250 and 250-500, are different work. */
export function isSame(a: Subtask, b: Subtask): boolean {
  if (a.range && b.range) return a.range.from < b.range.to && b.range.from < a.range.to;
  return a.key === b.key;
}

/** Of ranges that start together, the widest comes first. */
export function byStart(a: Range, b: Range): number {
  if (a.from !== b.from) return a.from < b.from ? -1 : 1;
  return Number(b.to - a.to);
}

function firstOf(...readers: (() => Subtask[])[]): Subtask[] {
  for (const read of readers) {
    const distinct = new Map(read().map((subtask) => [subtask.key, subtask]));
    if (distinct.size > 0) return [...distinct.values()];
  }
  return [];
}

function taggedSubtasks(event: NostrEvent): Subtask[] {
  return tagValues(event, 'swarm-subtask')
    .map((value) => value.trim().toLowerCase())
    .filter((key) => key !== '')
    .map((key) => {
      const [, from, to] = /^(\d+)-(\d+)$/.exec(key) ?? [];
      return { key, range: rangeOf(from, to), inferred: false };
    });
}

function rangesIn(text: string): Subtask[] {
  return [...text.matchAll(RANGE)].flatMap((match) => {
    const range = rangeOf(match[1] ?? match[3], match[2] ?? match[4]);
    return range ? [{ key: `${range.from}-${range.to}`, range, inferred: true }] : [];
  });
}

function rangeOf(fromDigits: string | undefined, toDigits: string | undefined): Range | null {
  if (!fromDigits || !toDigits) return null;

  const range = { from: BigInt(fromDigits), to: BigInt(toDigits) };
  return range.from < range.to ? range : null;
}

/** Leaves out each range that contains another, and sorts the rest. */
function innermost(subtasks: Subtask[]): Subtask[] {
  const ranged = subtasks.flatMap((subtask) =>
    subtask.range ? { subtask, ...subtask.range } : [],
  );
  const kept: typeof ranged = [];

  for (const candidate of ranged.sort(byStart).reverse()) {
    const following = kept.at(-1);
    if (!following || candidate.to < following.to) kept.push(candidate);
  }
  return kept.reverse().map(({ subtask }) => subtask);
}

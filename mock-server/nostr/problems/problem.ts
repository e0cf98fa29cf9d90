import type { NostrEvent } from '../identity.ts';
import type { Filter } from '../wire.ts';

export type Query = (filter: Filter) => Promise<NostrEvent[]>;

export interface Part {
  /** How notes name the part on their first line, such as `Part C: [401, 600]`. */
  label: string;
  /** Does the work, and returns the body of a result note. */
  solve(query: Query): Promise<string>;
}

export interface Problem {
  title: string;
  parts: Part[];
  /** Works out the answer from the text of one result per part, in the parts' order. */
  combine(results: string[]): string;
}

export type Range = [from: number, to: number];

export type Solver = (range: Range, query: Query) => Promise<string>;

/** Cuts a range into at most `count` even parts, each of two numbers or more where it can. */
export function partsOf([from, to]: Range, count: number, solve: Solver): Part[] {
  const size = to - from + 1;
  const pieces = Math.max(1, Math.min(count, Math.floor(size / 2)));
  const edge = (index: number): number => from + Math.floor((size * index) / pieces);

  return Array.from({ length: pieces }, (_, index) => {
    const range: Range = [edge(index), edge(index + 1) - 1];
    const label = `Part ${String.fromCharCode(65 + index)}: [${range.join(', ')}]`;

    return { label, solve: (query) => solve(range, query) };
  });
}

export const withCommas = (value: number | bigint): string => value.toLocaleString('en-US');
export const readNumber = (text = ''): number => Number(text.replaceAll(',', ''));
export const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

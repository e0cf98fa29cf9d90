import type { ReactNode } from 'react';
import { Loading, Problem } from './states.tsx';

interface FetchedProps<Data> {
  query: { data: Data | undefined; error: Error | null };
  /** What is being read, as it would stand in a sentence: "the pull requests". */
  what: string;
  children: (data: Data) => ReactNode;
}

/** What a request gave, or why there is nothing yet. Data that can no longer be read says so. */
export function Fetched<Data>({ query, what, children }: FetchedProps<Data>): ReactNode {
  const { data, error } = query;

  return (
    <>
      {error && (
        <Problem className="py-2">
          Could not read {what}. {error.message}
          {data !== undefined && ' What follows may be out of date.'}
        </Problem>
      )}
      {data === undefined ? !error && <Loading>Loading {what}</Loading> : children(data)}
    </>
  );
}

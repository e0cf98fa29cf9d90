import type { Config } from './config.ts';

/** What a recording is to play, and the settings under which it is read. */
export interface Span {
  from: number;
  to: number;
  config: Config;
}

/** An input with its time of arrival. */
export interface Arrival<Input = unknown> {
  at: number;
  input: Input;
  /** Only a part of an earlier event is left, so the feed does not list it. */
  partial?: boolean | undefined;
}

/**
 * Takes a source's inputs up to a span's end, in order, and returns those for its recording. Of what
 * came before the span, it returns only the state that the span's own inputs go on from.
 */
export type Excerpter<Input = unknown> = (
  inputs: Arrival<Input>[],
  span: Span,
) => Promise<Arrival<Input>[]>;

import type * as v from 'valibot';
import type { Action, Failure, Outcome } from './action.ts';
import type { Board } from './board.ts';
import type { Config } from './config.ts';
import type { Arrival, Excerpter, Span } from './excerpt.ts';
import type { Gap, Identity, LinkStatus } from './link.ts';
import { quickParser } from './quickParser.ts';

/** Folds a source's inputs into rows. It does no I/O, sets no timer and reads no clock. */
export interface Reducer<Input> {
  /**
   * Takes one input, at a cost that does not depend on how much is held. Returns false if it
   * changed nothing, as with a repeated event; such an input is not journalled.
   */
  apply(input: Input, arrivedAt: number): boolean;
  /** Brings the board's tables up to date. Called at most once a frame, and as time passes. */
  publish(now: number): void;
  /**
   * Whether an input outlives the journal's retention: true of all that an open decision or the
   * decision history rests on.
   */
  mustKeep(input: Input): boolean;
  /** The inputs with which an erased journal starts, so that what it held is not fetched again. */
  bookmark?(): Input[];
}

/** A person's sign-in. It lives in the engine and in sessionStorage, and nowhere else. */
export interface Credential {
  identity: Identity;
  /** A bearer token, or a broker's passcode. */
  secret: string;
}

/** The part of a WebSocket that a browser's and the `ws` package's have in common. */
export interface Socket {
  readonly url: string;
  readonly readyState: number;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(
    type: 'close',
    listener: (event: { code: number; reason: string }) => void,
  ): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  send(data: string | ArrayBuffer): void;
  close(): void;
}

/** What a source needs in order to reach its backend, in a worker or in Node. */
export interface Network {
  config: Config;
  /** Resolves the configuration's relative addresses. */
  baseUrl: string;
  fetch: (url: string, init?: RequestInit) => Promise<Response>;
  openSocket: (url: string, protocols?: string[]) => Socket;
}

/** Returns its argument to leave a stored input as it is, and null to drop it. */
export type InputEdit = (input: unknown) => unknown;

/** A request that an admin has erased. */
export interface ErasedRequest {
  thread: string;
  /** The ids of its events. Null where no other request shares the thread, so that all of it goes. */
  eventIds: string[] | null;
}

/** How a source's inputs are changed once they are stored. */
export interface StoredInputs {
  /** Masks afresh what an earlier release stored. Give it one journal's inputs, in order. */
  remasker(): InputEdit;
  /** Takes out what an erased request said. */
  without(request: ErasedRequest): InputEdit;
}

/** What the engine does for a connection. */
export interface SourceHost extends Network {
  credential: Credential | null;
  /** The console's clock, which may be held still. Delays and timeouts use timers instead. */
  now(): number;
  /** When the newest restored input arrived, or null if the journal had none. */
  restoredUntil: number | null;
  /** Changes only the fields given. */
  report(status: Partial<LinkStatus>): void;
  /** Notes a sign of life that is not an input, such as a keep-alive. */
  heard(): void;
  /** Counts a frame that could not be read. The reason never quotes the frame. */
  refuse(reason: string): void;
  gap(gap: Gap): void;
  /** Rewrites the stored inputs, dropping each that `edit` turns to null, and starts again on them. */
  forget?(edit: InputEdit): void;
  /** Whether a person is looking at the console: some tab is visible, focused and not in the past. */
  attended(): boolean;
}

export interface SourceContext<Input, State> extends SourceHost {
  /** The live reducer, already holding all that the journal restored. */
  reducer: State;
  /**
   * Reduces and journals an input, which must be plain JSON with no secrets. Returns what the
   * reducer did. `arrivedAt` is for an input that another listener saw earlier.
   */
  emit(input: Input, arrivedAt?: number): boolean;
}

export interface Connection {
  /** Tries once, now. An action is never queued for later. */
  act(action: Action): Promise<Outcome>;
  /** The device slept or the network changed: reconnect at once, and catch up. */
  wake(): void;
  /** `attended()` has just become true. */
  attend?(): void;
  close(): void;
}

export type SignInOutcome = { ok: true; credential: Credential } | Failure;

type SignIn = (network: Network, username: string, password: string) => Promise<SignInOutcome>;

/** Checks the signed inputs of a recording. `unverified` counts those that cannot be checked. */
export type RecordingCheck = (
  inputs: unknown[],
) => Promise<{ ok: true; unverified: number } | Failure>;

/** One protocol. */
export interface SourceDefinition<Input, State extends Reducer<Input>> {
  /** Parses an input that comes back from a journal or a recording. A stored format. */
  inputSchema: v.GenericSchema<unknown, Input>;
  createReducer(config: Config, board: Board): State;
  connect(context: SourceContext<Input, State>): Connection;
  /** Without it, a recording holds nothing from before its span. */
  excerpt?: Excerpter<Input>;
  signIn?: SignIn;
  stored?: StoredInputs;
  checkRecording?: RecordingCheck;
}

/** A reducer with its input type sealed inside. */
export interface SealedReducer {
  /** Applies a stored input. Returns false if it could not be read. */
  replay(input: unknown, arrivedAt: number): boolean;
  publish(now: number): void;
  /** Also true of an input that cannot be read: a later release may have written it. */
  mustKeep(input: unknown): boolean;
  bookmark(): unknown[];
}

/** A source at work on one board. */
export interface OpenSource extends SealedReducer {
  /** `record` is given each new input that changed something. */
  connect(host: SourceHost, record: (input: unknown, arrivedAt: number) => void): Connection;
}

export interface Source {
  open(config: Config, board: Board): OpenSource;
  excerpt: Excerpter;
  signIn?: SignIn;
  stored?: StoredInputs;
  checkRecording?: RecordingCheck;
}

export function defineSource<Input, State extends Reducer<Input>>(
  definition: SourceDefinition<Input, State>,
): Source {
  function open(config: Config, board: Board): OpenSource {
    const reducer = definition.createReducer(config, board);

    return {
      ...seal(definition.inputSchema, reducer),
      connect: (host, record) => definition.connect(contextOf(host, reducer, record)),
    };
  }

  /** An input that cannot be read is left out, since nothing can tell what it gives away. */
  async function excerpt(stored: Arrival[], span: Span): Promise<Arrival[]> {
    const parse = quickParser(definition.inputSchema);

    const inputs = stored.flatMap((each) => {
      const input = parse(each.input);
      return input === undefined ? [] : { ...each, input };
    });

    return definition.excerpt?.(inputs, span) ?? inputs.filter(({ at }) => at >= span.from);
  }

  const { signIn, stored, checkRecording } = definition;
  return { open, excerpt, signIn, stored, checkRecording };
}

export function seal<Input>(
  inputSchema: v.GenericSchema<unknown, Input>,
  reducer: Reducer<Input>,
): SealedReducer {
  const parse = quickParser(inputSchema);

  return {
    replay(stored, arrivedAt) {
      const input = parse(stored);
      if (input !== undefined) reducer.apply(input, arrivedAt);

      return input !== undefined;
    },

    publish: (now) => reducer.publish(now),
    bookmark: () => reducer.bookmark?.() ?? [],

    mustKeep(stored) {
      const input = parse(stored);
      return input === undefined || reducer.mustKeep(input);
    },
  };
}

export function contextOf<Input, State extends Reducer<Input>>(
  host: SourceHost,
  reducer: State & Reducer<Input>,
  record: (input: unknown, arrivedAt: number) => void,
): SourceContext<Input, State> {
  function emit(input: Input, arrivedAt: number = host.now()): boolean {
    const changed = reducer.apply(input, arrivedAt);
    if (changed) record(input, arrivedAt);

    return changed;
  }

  return { ...host, reducer, emit };
}

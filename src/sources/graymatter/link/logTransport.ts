import * as v from 'valibot';
import type { Gap } from '../../../model/link.ts';
import { quickParser } from '../../../model/quickParser.ts';
import { parseJson } from '../../../protocol/json.ts';
import { type Frame, type FrameError, type Header, textOf } from '../../../protocol/stomp.ts';
import { DEFAULT_TTL_MS } from '../decode/request.ts';
import { type Input, inputSchema } from '../input.ts';
import { Bus } from './bus.ts';
import type { BusContext } from './context.ts';
import { takeReading } from './directTransport.ts';
import { readFrame } from './frames.ts';
import {
  type BusStatus,
  LOG_DESTINATION,
  logMessageSchema,
  type NumberedEntry,
} from './logProtocol.ts';
import { LinkProblems } from './problems.ts';
import { socketUrl, socketUrls } from './session.ts';
import type { BusTransport, TransportListener } from './transport.ts';

/** An event that comes again after a reload is ignored, so the position may lag a little. */
const SAVE_POSITION_AFTER_MS = 250;

const RECENT_START =
  'The server began listening under five minutes ago. A request from before then may be missing.';

const parseInput = quickParser(inputSchema);

/** Reads the server's log, from where this browser left off. */
export class LogTransport implements BusTransport {
  readonly #context: BusContext;
  readonly #problems: LinkProblems;
  readonly #listener: TransportListener;
  readonly #server: Bus;
  /** The server does not listen to a workflow's own topic, so the page does. */
  readonly #followed = new Map<string, Bus>();
  #position: { log: string; seq: number } | undefined;
  #saveTimer: ReturnType<typeof setTimeout> | undefined;
  #isUp = false;
  #warningTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    context: BusContext,
    address: string,
    problems: LinkProblems,
    listener: TransportListener,
  ) {
    this.#context = context;
    this.#problems = problems;
    this.#listener = listener;
    this.#position = context.reducer.position;

    this.#server = new Bus(context, problems, {
      urls: [socketUrl(address, context.baseUrl)],
      topics: [LOG_DESTINATION],
      subscribeHeaders: () => this.#resumeHeaders(),
      message: (frame) => this.#receive(frame),
      heard: () => {
        if (this.#isUp) context.heard();
      },
      up: () => {},
      down: (state) => {
        problems.replace('server', [], []);
        this.#isUp = false;
        listener.down(state);
      },
    });
  }

  get isUp(): boolean {
    return this.#isUp;
  }

  connect(): void {
    this.#server.connect();
    for (const bus of this.#followed.values()) bus.connect();
  }

  publish(event: string, refused?: (said: string) => void): boolean {
    return this.#isUp && this.#server.publish(event, refused);
  }

  follow(topic: string): boolean {
    if (!this.#isUp || this.#followed.has(topic)) return this.#isUp;

    const context = this.#context;
    const problems = new LinkProblems({
      report: ({ problems: found }) => found && this.#problems.replace(topic, found, []),
    });

    const bus = new Bus(context, problems, {
      urls: socketUrls(context),
      topics: [topic],
      message: (frame) => takeReading(context, readFrame(frame, context.now()), context.now()),
      heard: () => {},
      up: () => {},
      down: () => {},
    });

    this.#followed.set(topic, bus);
    bus.connect();

    return true;
  }

  unfollow(topic: string): void {
    this.#followed.get(topic)?.close();
    this.#followed.delete(topic);
    this.#problems.replace(topic, [], []);
  }

  close(): void {
    this.#isUp = false;
    clearTimeout(this.#warningTimer);
    clearTimeout(this.#saveTimer);
    this.#server.close();
    for (const bus of this.#followed.values()) bus.close();
  }

  #resumeHeaders(): Header[] {
    if (this.#position === undefined) return [];

    return [
      ['log', this.#position.log],
      ['since', String(this.#position.seq)],
    ];
  }

  #receive(frame: Frame | FrameError): void {
    const message = v.safeParse(logMessageSchema, 'error' in frame || parseJson(textOf(frame)));
    if (!message.success) {
      this.#context.refuse('bad-log-message');
      return;
    }

    const { output } = message;

    if (output.type === 'start') this.#start(output.log, output.gap);
    else if (output.type === 'entries') this.#take(output.entries);
    else this.#noteStatus(output.status);
  }

  #start(log: string, gap: Gap | undefined): void {
    const context = this.#context;

    // Another database cannot know when this browser last read anything.
    const from = log === this.#position?.log ? undefined : context.restoredUntil;

    if (gap) context.gap({ ...gap, from: Math.min(from ?? gap.from, gap.to) });
    if (gap || log !== this.#position?.log) this.#position = { log, seq: 0 };
  }

  #take(entries: NumberedEntry[]): void {
    const position = this.#position;
    if (position === undefined) return;

    // While a session is being replaced, both deliver.
    const news = entries.filter(({ seq }) => seq > position.seq);

    for (const entry of news) {
      const input = takeEntry(this.#context, entry);
      const isRegistration =
        input?.kind === 'event' ? input.type === 'presence.registered' : input?.kind === 'roster';

      if (isRegistration) this.#listener.registered();
    }

    this.#position = { log: position.log, seq: news.at(-1)?.seq ?? position.seq };

    // The reducer would count a gap twice, so the position after one is saved with it.
    if (news.some(({ entry }) => entry.gap !== undefined)) this.#save();
    else this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_POSITION_AFTER_MS);
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;

    if (this.#position) this.#context.emit({ kind: 'position', ...this.#position });
  }

  #noteStatus({ state, problems, blindSpots, facts, unbrokenSince }: BusStatus): void {
    const wasUp = this.#isUp;

    this.#save();
    this.#isUp = state === 'live';
    if (this.#isUp) this.#context.heard();

    this.#problems.replace('server', problems, blindSpots);
    this.#context.report({ facts });
    this.#warnOfRecentStart(unbrokenSince);

    if (!this.#isUp) this.#listener.down(state);
    else if (!wasUp) this.#listener.up();
  }

  /** A request made just before the server began to listen may be missing until it expires. */
  #warnOfRecentStart(since: number | null): void {
    const settle = (): void => this.#problems.blindSpot('recent-start', null);
    const warnForMs = since === null ? 0 : since + DEFAULT_TTL_MS - this.#context.now();

    clearTimeout(this.#warningTimer);
    if (warnForMs <= 0) {
      settle();
      return;
    }

    this.#problems.blindSpot('recent-start', RECENT_START);
    this.#warningTimer = setTimeout(settle, Math.min(warnForMs, DEFAULT_TTL_MS));
  }
}

function takeEntry(context: BusContext, { seq, at, entry }: NumberedEntry): Input | undefined {
  if (entry.gap !== undefined) context.gap(entry.gap);
  if (entry.refused !== undefined) context.refuse(entry.refused);
  if (entry.input === undefined) return undefined;

  const input = parseInput(entry.input);

  if (input === undefined) {
    context.refuse('bad-log-message');
    return undefined;
  }

  if (input.kind === 'event' || input.kind === 'unreadable') input.seq = seq;

  context.emit(input, at);
  return input;
}

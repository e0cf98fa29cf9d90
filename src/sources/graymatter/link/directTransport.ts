import { Bus } from './bus.ts';
import { type BusContext, settingsOf } from './context.ts';
import { type Reading, readFrame } from './frames.ts';
import type { LinkProblems } from './problems.ts';
import { socketUrls } from './session.ts';
import { FIXED_TOPICS } from './subscriptions.ts';
import type { BusTransport, TransportListener } from './transport.ts';

const NO_SERVER = 'This page is served as static files. Serve it with swarmdeck to change that.';

/** A page alone listens to the bus itself, and so misses what is published while it does not. */
export function directTransport(
  context: BusContext,
  problems: LinkProblems,
  listener: TransportListener,
): BusTransport {
  const why = settingsOf(context).aloneBecause ?? NO_SERVER;

  /** When we last knew that we could hear the bus. Null before the first time. */
  let heardAt = context.restoredUntil;

  function markHeard(): void {
    heardAt = context.now();
    context.heard();
  }

  problems.blindSpot(
    'alone',
    `Earlier requests may be missing: this page listens alone, and its answers are not recorded or signed. ${why}`,
  );

  const bus: Bus = new Bus(context, problems, {
    urls: socketUrls(context),
    topics: FIXED_TOPICS,
    message: (frame) => takeReading(context, readFrame(frame, context.now()), context.now()),
    heard: markHeard,
    down: (state) => listener.down(state),

    up() {
      const reason = 'The console was not listening, and the bus replays nothing.';
      if (heardAt !== null) context.gap({ from: heardAt, to: context.now(), reason });

      markHeard();
      context.report({ facts: bus.facts });
      listener.up();
    },
  });

  return bus;
}

export function takeReading(context: BusContext, { input, refused }: Reading, at: number): void {
  if (refused !== undefined) context.refuse(refused);
  if (input !== undefined) context.emit(input, at);
}

import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  openConsole,
  picture,
  reloadOffline,
  serveBackends,
  startBackends,
  until,
} from './testing/deck.ts';
import { busRound, daemonPlayer, relayRound } from './testing/story.ts';

// Two consoles, each with its own backends and server, are told one story. One of them suffers a
// fault on every backend in each round.

const SEEDS = (process.env.FAULT_SEEDS ?? '7,8').split(',').map(Number);

const STREAM_FAULTS = {
  repeat: (backend) => backend.repeat(Infinity),
  reorder: (backend) => backend.reorder(Infinity),
  stall: (backend) => backend.stall(),
  cut: (backend) => backend.cut(),
  restart: (backend) => backend.stop(),
};

const RELAY_FAULTS = {
  repeat: (relay) => Object.assign(relay.faults, { duplicates: true }),
  // The notes are added newest first.
  reorder: () => {},
  stall: (relay) => Object.assign(relay.faults, { delayMs: 200 }),
  cut: (relay) => relay.restart(),
  restart: (relay) => relay.stop(),
};

/** A topic replays nothing, so these lose what is published. The page's own faults lose nothing. */
const BUS_LOSES = ['cut', 'restart', 'server'];

/** Every fault comes once, in an order and in company that the seed decides. */
function planOf(seed) {
  const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });
  const faults = shuffled(Object.keys(STREAM_FAULTS));

  const plan = fc
    .tuple(faults, faults, faults)
    .chain(([bus, daemon, relay]) =>
      shuffled([
        ...bus.map((_, index) => ({ bus: bus[index], daemon: daemon[index], relay: relay[index] })),
        ...['sleep', 'server', 'reload'].map((all) => ({ all })),
      ]),
    );

  // A quiet round comes first and last.
  return [{}, ...fc.sample(plan, { seed, numRuns: 1 })[0], {}];
}

/** Runs `during` while the round's faults are in force. */
async function suffer(test, world, faults, during) {
  const { bus, daemon, relay, server, deck } = world;

  if (faults.all === 'server') return server.restart(during);

  if (faults.all === 'reload') await deck.engine.close();

  if (faults.all === 'sleep') {
    daemon.stall();
    relay.faults.frozen = true;
  }

  await RELAY_FAULTS[faults.relay]?.(relay);
  STREAM_FAULTS[faults.bus]?.(bus);
  STREAM_FAULTS[faults.daemon]?.(daemon);

  await during();

  Object.assign(relay.faults, { duplicates: false, delayMs: 0, frozen: false });
  if (faults.relay === 'restart') await relay.start();
  if (faults.all === 'reload') world.deck = await openConsole(test, server, deck);

  for (const backend of [bus, daemon]) backend.start();
  bus.heal();

  if (faults.all === 'sleep') deck.engine.wake();
  daemon.heal();
}

/**
 * Leaves out when things arrived and were stored, a digest of the daemon's random ids, and the name that a session
 * had when its event was listed: that comes by a poll, which may be before or after.
 */
function lasting(key, value) {
  if (['arrivedAt', 'revision', 'digest', 'version'].includes(key)) return undefined;
  if (key.startsWith('graymatter:') && !('original' in value)) return withoutTimes(value);

  return key === 'actor' && value.agentKey?.startsWith('swarmd:') ? value.agentKey : value;
}

/** On a bus, times count from arrival, and so does whether a sender's clock seems to be off. */
function withoutTimes(row) {
  const json = JSON.stringify(row, (key, value) => {
    if (key === 'marks') return value.filter(({ kind }) => kind !== 'clock-skew');
    return key === 'doubts' || key === 'version' ? undefined : value;
  });

  return JSON.parse(json.replace(/(?<=[:,[])\d{13}(?=[,\]}])/g, '0'));
}

/** The board, with the daemon's random ids numbered. */
function comparable({ deck, daemon, relay }) {
  const ids = new Set(JSON.stringify(daemon.events()).match(/\w{8}(?:-\w{4}){3}-\w{12}/g));
  const { topologies: _, ...tables } = picture(deck.board);
  let text = JSON.stringify(tables, lasting).replaceAll(relay.url, 'relay');

  for (const [index, id] of [...ids].entries()) {
    text = text.replaceAll(id, `id-${index}`).replaceAll(id.slice(0, 8), `id-${index}`);
  }

  return JSON.parse(text);
}

async function startWorld(test, now) {
  const backends = await startBackends(test, { now });
  const playDaemon = daemonPlayer(backends.daemon);
  const server = await serveBackends(test, backends);
  const deck = await openConsole(test, server);

  await deck.current();
  await untilBusIsHeard(backends);

  return { ...backends, server, deck, playDaemon };
}

/** By the server. This topic is the last that it asks for. */
function untilBusIsHeard({ bus }) {
  return until(() => expect(bus.subscribers('/topic/team-progress')).toBe(1));
}

/** Returns the ids of the requests that it opened on the daemon. */
function play(world, { messages, notes, onDaemon }) {
  for (const message of messages) world.bus.publish(message);
  for (const note of notes) world.relay.add(note);

  return world.playDaemon(onDaemon);
}

async function playRound(test, { calm, stormy }, faults, round) {
  const lost = BUS_LOSES.includes(faults.all ?? faults.bus) ? round.messages : [];
  const gaps = () => stormy.deck.link('graymatter').gaps;
  const gapsBefore = gaps();
  const context = JSON.stringify(faults);
  let sentAt = 0;

  await suffer(test, stormy, faults, async () => {
    const notes = faults.relay === 'reorder' ? round.notes.toReversed() : round.notes;
    const kept = round.messages.filter((message) => !lost.includes(message));

    // Events that name no cause count in order of arrival.
    const messages = faults.bus === 'reorder' ? kept.toReversed() : kept;

    sentAt = Date.now();
    play(stormy, { ...round, notes });

    // The faults last for as long as the calm console takes to hear it all.
    const asks = play(calm, { ...round, messages });
    for (const id of [...asks, round.notes.at(-1).id]) await calm.deck.sees(id);
  });

  if (lost.length > 0) {
    const covers = ({ from, to }) => from <= sentAt && sentAt <= to;
    await until(() => expect(gaps().filter(covers), context).not.toEqual([]));
  }

  await stormy.deck.current();
  await untilBusIsHeard(stormy);
  await until(() => expect(comparable(stormy), context).toEqual(comparable(calm)));

  if (lost.length === 0) expect(gaps(), context).toEqual(gapsBefore);
}

it.concurrent.for(SEEDS)(
  'a console ends as an undisturbed one does, with a gap over what the bus cannot replay (seed %i)',
  { timeout: 180_000 },
  async (seed, test) => {
    const plan = planOf(seed);
    let now = Date.now() - 30_000;

    const [calm, stormy] = await Promise.all([
      startWorld(test, () => now),
      startWorld(test, () => now),
    ]);

    for (const [index, faults] of plan.entries()) {
      now += 1000;

      await playRound(test, { calm, stormy }, faults, {
        messages: busRound(index, now),
        notes: relayRound(index, now),
        onDaemon: { round: index, withRun: plan[index + 1]?.daemon !== 'restart' },
      });
    }

    // A note waits a little for its author's name before it is listed.
    const { deck } = stormy;
    const listedNotes = () =>
      deck.board.activity.items.filter(({ event }) => event.source === 'didactyl');
    await until(() => expect(listedNotes()).toHaveLength(stormy.relay.events().length));
    await until(() => expect(comparable(stormy)).toEqual(comparable(calm)));

    const states = deck.states();
    const { activity } = comparable(stormy);

    // Each round but the first answered a question on the daemon and another on the relay.
    const answered = Object.values(states).filter((state) => state === 'answered');
    expect(answered).toHaveLength(2 * (plan.length - 1));
    expect([...deck.link('swarmd').gaps, ...deck.link('didactyl').gaps]).toEqual([]);

    const reloaded = await reloadOffline(test, stormy);
    expect(reloaded.states()).toEqual(states);
    expect(comparable({ ...stormy, deck: reloaded }).activity).toEqual(activity);
  },
);

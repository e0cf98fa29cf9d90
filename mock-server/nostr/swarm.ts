import { Agent, type Role, type Timing } from './agents/agent.ts';
import { heckler } from './agents/heckler.ts';
import { queen } from './agents/queen.ts';
import { worker } from './agents/worker.ts';
import { type Identity, identity, type NostrEvent } from './identity.ts';
import { dataNotes } from './problems/datasets.ts';
import { type Mirror, mirror } from './relay/mirror.ts';
import { type MockRelay, type RelayOptions, startRelay } from './relay/relay.ts';

export interface SwarmOptions extends Partial<Timing>, RelayOptions {
  /** Puts the second worker on a relay of its own, mirrored with the first until `split`. */
  twoRelays?: boolean;
  /** The queen takes requests from any key, where a real one takes only her admin's. */
  openToAnyone?: boolean;
  /** Whether the relay starts with the notes that the search problems need. Default: yes. */
  datasets?: boolean;
}

export interface Swarm extends Mirror {
  relay: MockRelay;
  relays: MockRelay[];
  admin: Identity;
  queen: Agent;
  workers: [Agent, Agent];
  /** The `didactyl` settings of a console that watches this swarm. */
  settings: { relays: string[]; admins: string[]; queens: string[] };
  /** Posts a note as the admin. */
  ask(request: string): NostrEvent;
  close(): Promise<void>;
}

/** A relay with a scripted queen and two workers on it, all listening by the time it resolves. */
export async function startSwarm(options: SwarmOptions = {}): Promise<Swarm> {
  const { paceMs = 0, patienceMs = 60_000, datasets = true } = options;

  const relay = await startRelay(options);
  const farRelay = options.twoRelays ? await startRelay({ faults: options.faults }) : relay;
  const relays = [...new Set([relay, farRelay])];
  const mirroring = mirror(relays);

  const admin = identity('admin');
  relay.add(admin.sign({ kind: 0, content: JSON.stringify({ name: 'Demo admin' }) }));

  const librarian = identity('librarian');
  if (datasets) for (const note of dataNotes()) relay.add(librarian.sign(note));

  const cast = (name: string, role: Role, home = relay): Agent =>
    new Agent(identity(name), role, home.url, { paceMs, patienceMs });

  const serves = options.openToAnyone ? undefined : admin.pubkey;
  const firstQueen = cast('queen', queen({ name: 'Queen', admin: serves }));
  const rival = cast(
    'rival',
    queen({ name: 'Second queen', admin: serves, onlyFor: 'two-queens' }),
  );
  const workers: [Agent, Agent] = [
    cast('worker1', worker('Worker one', 0, ['arithmetic', 'primes', 'checking'])),
    cast('worker2', worker('Worker two', 1, ['search', 'ranking']), farRelay),
  ];

  const agents = [firstQueen, rival, ...workers, cast('heckler', heckler)];
  await Promise.all(agents.map((agent) => agent.start()));

  return {
    ...mirroring,
    relay,
    relays,
    admin,
    queen: firstQueen,
    workers,
    settings: {
      relays: relays.map(({ url }) => url),
      admins: [admin.pubkey],
      queens: [firstQueen.pubkey, rival.pubkey],
    },

    ask(request) {
      const note = admin.sign({ content: request });
      relay.add(note);
      return note;
    },

    async close() {
      for (const agent of agents) agent.stop();
      await Promise.all(relays.map((each) => each.stop()));
    },
  };
}

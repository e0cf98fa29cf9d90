import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Backend, startBackend } from '../support/backend.ts';
import type { Log } from '../support/log.ts';
import { StreamFaults } from '../support/streamFaults.ts';
import { settle } from './asks/ask.ts';
import { type AgentControls, agentControls } from './asks/controls.ts';
import { expirePermissions, isWatched } from './asks/interactive.ts';
import { type Answer, createDatabase, type Database, Tables, timestamp } from './database.ts';
import { genericError } from './errors.ts';
import { type NewEvent, prune, record } from './eventLog.ts';
import { type Access, accessRoutes, newToken } from './routes/access.ts';
import { askRoutes } from './routes/asks.ts';
import { holdingRoutes } from './routes/holdings.ts';
import { type RunResponder, runRoutes } from './routes/runs.ts';
import { stateRoutes } from './routes/state.ts';
import { workRoutes } from './routes/work.ts';
import { forgetRun } from './runs.ts';
import { seed } from './seed/index.ts';
import { EventStream } from './stream.ts';
import type { DaemonEvent, Incident } from './wire.ts';
import { type ProjectControls, projectControls } from './workspace/controls.ts';
import { openIncidents } from './workspace/incidents.ts';
import { reapResources, stopProcess } from './workspace/resources.ts';

const SWEEP_MS = 100;

export type DaemonVersion = '0.5' | 'newest';

export interface DaemonOptions {
  /** A replay stops here without saying so. */
  replayCap?: number;
  /** Default: `newest`. */
  version?: DaemonVersion;
  /** Start with projects, sessions and a workspace. Default: empty. */
  seeded?: boolean;
  requireToken?: boolean;
  /** A folder for `daemon.json` and `token`, as `SWARM_HOME` is. */
  home?: string;
  /** Default: the agent answers in one turn, at once. */
  onRunInput?: RunResponder;
  maxEvents?: number;
  now?(): number;
}

export interface Daemon extends Backend, AgentControls {
  /** Empty on 0.5. */
  readonly token: string;
  rotateToken(): string;

  /** The project of that name, added if it is new. Default: `storefront`. */
  project(name?: string): ProjectControls;
  openIncidents(): Incident[];
  /** Stores any event at all, as the daemon's ingestion route does. */
  emit(event: NewEvent): DaemonEvent;
  /** Every stored event, whole. */
  events(): DaemonEvent[];
  /** The answers that clients gave. */
  answers: Log<Answer>;

  /** Waits until a stream is open. */
  streaming(): Promise<void>;
  isWatched(): boolean;
  /** Waits until a client has polled with `watching=1`. */
  watched(): Promise<void>;

  /** Every stream, new ones too, gets its headers and then nothing. Returns the way to undo it. */
  bufferStreams(): () => void;
  /** Deletes the events up to this seq, bar incidents. */
  prune(throughSeq: number): void;
  /** Restarts on an empty database, so that seq begins again at 1. */
  reset(): void;
}

const answerInOneTurn: RunResponder = (run, input) => {
  run.say(`Done: ${input}`);
  run.endTurn();
};

/** Runs and held prompts live in the daemon's memory alone. They vanish with no event. */
function loseMemory(db: Database): void {
  for (const run of db.runs.values()) {
    forgetRun(db, run);
    stopProcess(db, run.pid);
  }

  for (const askId of db.permissions.keys()) settle(db, { askId, result: 'withdrawn' });
  db.permissions.clear();
  db.watchedAt = -Infinity;
}

function writeHome(home: string, url: string, access: Access, startedAt: string): void {
  const { version, token } = access;
  const discovery = { port: Number(new URL(url).port), pid: process.pid, version, startedAt, url };

  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'daemon.json'), JSON.stringify(discovery));
  if (token) writeFileSync(join(home, 'token'), `${token}\n`, { mode: 0o600 });
}

/** A stand-in for the Swarm daemon on a loopback port. */
export async function startDaemon(options: DaemonOptions = {}): Promise<Daemon> {
  const { requireToken = false, replayCap = 5_000 } = options;
  const { home, maxEvents = 200_000, now = () => Date.now() } = options;
  const isNewest = options.version !== '0.5';

  const db = createDatabase({ isNewest, maxEvents, now });
  const streams = new StreamFaults();
  const stream = new EventStream(db, streams, replayCap);
  const access: Access = isNewest
    ? { version: '0.18.3', token: newToken(), requireToken }
    : { version: '0.5.0', token: undefined, requireToken: false };

  if (options.seeded) seed(db);
  db.onEvent = (event) => stream.broadcast(event);

  const backend = await startBackend({
    streams,
    refuse: genericError,
    onStop: () => loseMemory(db),
    install(app) {
      accessRoutes(app, access);
      stateRoutes(app, db, stream);
      holdingRoutes(app, db);
      workRoutes(app, db);
      runRoutes(app, db, options.onRunInput ?? answerInOneTurn);
      askRoutes(app, db);
    },
  });

  const startedAt = timestamp(db);
  if (home) writeHome(home, backend.url, access, startedAt);

  const sweeps = setInterval(() => {
    expirePermissions(db);
    reapResources(db);
  }, SWEEP_MS);

  /** A request is logged before it is served, so look again once it has been. */
  async function until(isMet: () => boolean): Promise<void> {
    while (!isMet()) {
      await backend.requests.next();
      await new Promise(setImmediate);
    }
  }

  return {
    ...backend,
    ...agentControls(db),

    get token() {
      return access.token ?? '';
    },
    rotateToken() {
      access.token &&= newToken();
      if (home) writeHome(home, backend.url, access, startedAt);
      return access.token ?? '';
    },

    project: (name) => projectControls(db, name),
    openIncidents: () => openIncidents(db),
    emit: (event) => record(db, event),
    events: () => [...db.events],
    answers: db.answers,

    streaming: () => until(() => backend.connections() > 0),
    isWatched: () => isWatched(db),
    watched: () => until(() => isWatched(db)),

    bufferStreams() {
      stream.setBuffered(true);
      return () => stream.setBuffered(false);
    },
    prune: (throughSeq) => prune(db, throughSeq),
    reset() {
      backend.restart();
      Object.assign(db, new Tables());
    },
    heal() {
      backend.heal();
      stream.setBuffered(false);
    },
    close() {
      clearInterval(sweeps);
      return backend.close();
    },
  };
}

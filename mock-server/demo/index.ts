import { freshKeys, trustIn } from '../../src/chio/mint/index.ts';
import { type DaemonVersion, startDaemon } from '../daemon/index.ts';
import { RELEASE_OWNER } from '../graymatter/accounts.ts';
import { startGrayMatter } from '../graymatter/index.ts';
import { type DemoSwarm, startDemoSwarm } from '../nostr/index.ts';
import { playBus } from './bus/index.ts';
import { playDaemon } from './daemon/index.ts';
import { answerOperator } from './daemon/work.ts';
import { Clock, Scene } from './scene.ts';
import { poseProblems } from './threads.ts';

/** About a quarter of an hour of the bus. Unlike a real broker, the demo's replays it. */
const REPLAYED_MESSAGES = 1_000;

/** About two hours of the daemon's events. */
const KEPT_EVENTS = 4_000;

export interface DemoOptions {
  /** The same seed plays the same stories. Ids are new on every run. */
  seed?: number;
  daemonVersion?: DaemonVersion;
  /** How many times faster than the wall clock the bus and the daemon live. For tests. */
  speed?: number;
}

export interface Demo {
  graymatterUrl: string;
  swarmdUrl: string;
  swarmdToken: string;
  relayUrl: string;
  /** The console's `didactyl` settings for the agents on that relay. */
  didactyl: DemoSwarm['settings'];
  /** A release owner's credentials. They are good for the stand-in alone. */
  signIn: { username: string; password: string };
  /** The keys that the demo's proof bundles verify under. */
  witnessKeys: readonly string[];
  rootKeys: readonly string[];
  close(): Promise<void>;
}

/** Starts all three stand-ins, with scripted agents at work on each. */
export async function startDemo(options: DemoOptions = {}): Promise<Demo> {
  const { seed = 1701, daemonVersion: version = 'newest', speed = 1 } = options;
  const keys = freshKeys();
  const clock = new Clock(speed);
  const rootScene = new Scene(clock, seed);
  const now = (): number => rootScene.now();

  const [bus, daemon, nostr] = await Promise.all([
    startGrayMatter({ now, replay: REPLAYED_MESSAGES }),
    startDaemon({
      now,
      version,
      seeded: true,
      maxEvents: KEPT_EVENTS,
      onRunInput: (run) => rootScene.play((scene) => answerOperator(scene, run)),
    }),
    startDemoSwarm(),
  ]);

  playDaemon(rootScene, daemon, version === 'newest');
  rootScene.play((scene) => poseProblems(scene, nostr));
  const leaveBus = await playBus(rootScene, bus, keys);

  return {
    graymatterUrl: bus.url,
    swarmdUrl: daemon.url,
    swarmdToken: daemon.token,
    relayUrl: nostr.relay.url,
    didactyl: nostr.settings,
    signIn: { username: RELEASE_OWNER.username, password: RELEASE_OWNER.password },
    ...trustIn(keys),

    async close() {
      clock.stop();
      await leaveBus();
      await Promise.all([bus.close(), daemon.close(), nostr.close()]);
    },
  };
}

import { freshKeys, trustIn } from '../../src/chio/mint/index.ts';
import { type DaemonVersion, startDaemon } from '../daemon/index.ts';
import { type DemoSwarm, startDemoSwarm } from '../nostr/index.ts';
import type { BusAddress } from './bus/client.ts';
import { playBus } from './bus/index.ts';
import { playDaemon } from './daemon/index.ts';
import { answerOperator } from './daemon/work.ts';
import { Clock, Scene } from './scene.ts';
import { poseProblems } from './threads.ts';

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
  swarmdUrl: string;
  swarmdToken: string;
  relayUrl: string;
  /** The console's `didactyl` settings for the agents on that relay. */
  didactyl: DemoSwarm['settings'];
  /** The keys that the demo's proof bundles verify under. */
  witnessKeys: readonly string[];
  rootKeys: readonly string[];
  /** Sets the bus agents to work on a built-in bus. Closing them stops every story. */
  playBus(address: BusAddress): Promise<{ close(): Promise<void> }>;
  close(): Promise<void>;
}

/** Starts a stand-in daemon and relay, with scripted agents at work on each. */
export async function startDemo(options: DemoOptions = {}): Promise<Demo> {
  const { seed = 1701, daemonVersion: version = 'newest', speed = 1 } = options;
  const keys = freshKeys();
  const clock = new Clock(speed);
  const rootScene = new Scene(clock, seed);
  const now = (): number => rootScene.now();

  const [daemon, nostr] = await Promise.all([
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

  return {
    swarmdUrl: daemon.url,
    swarmdToken: daemon.token,
    relayUrl: nostr.relay.url,
    didactyl: nostr.settings,
    ...trustIn(keys),
    playBus: (address) => playBus(address, { clock, rootScene, keys }),

    async close() {
      clock.stop();
      await Promise.all([daemon.close(), nostr.close()]);
    },
  };
}

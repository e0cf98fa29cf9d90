export interface DemoOptions {
  /** The same seed plays the same story. */
  seed?: number;
  daemonVersion?: '0.5' | 'newest';
}

export interface Demo {
  graymatterUrl: string;
  swarmdUrl: string;
  swarmdToken: string;
  relayUrl?: string;
  /** The console's `didactyl` settings for the agents on that relay. */
  didactyl?: Record<string, unknown>;
  /** A release owner's credentials. They are good for this demo alone. */
  signIn: { username: string; password: string };
  /** The keys that the demo's proof bundles verify under. */
  witnessKeys: string[];
  rootKeys: string[];
  close(): Promise<void>;
}

export function startDemo(_options: DemoOptions = {}): Promise<Demo> {
  return Promise.reject(new Error('The demo has no backends yet.'));
}

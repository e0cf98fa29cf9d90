import type { MockRelay } from './relay.ts';

export interface Mirror {
  /** From now on each relay sees only what is published to it. */
  split(): void;
  /** Gives each relay what it missed, old dates and all, and mirrors again. */
  heal(): void;
}

/** Keeps relays holding the same events, except between `split` and `heal`. */
export function mirror(relays: MockRelay[]): Mirror {
  let joined = true;

  for (const from of relays) {
    from.on('event', (event) => {
      if (joined) for (const to of relays) to.add(event);
    });
  }

  return {
    split() {
      joined = false;
    },

    heal() {
      joined = true;
      for (const event of relays.flatMap((relay) => relay.events())) {
        for (const relay of relays) relay.add(event);
      }
    },
  };
}

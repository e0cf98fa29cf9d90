/** One client's stream. While it is held, what is written to it piles up unsent. */
export class FaultyStream {
  readonly cut: () => void;
  readonly #send: (text: string) => void;
  #backlog: string[] | undefined;

  constructor(send: (text: string) => void, cut: () => void) {
    this.#send = send;
    this.cut = cut;
  }

  write(text: string): void {
    if (this.#backlog) this.#backlog.push(text);
    else this.#send(text);
  }

  hold(): void {
    this.#backlog ??= [];
  }

  release(): void {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    for (const text of backlog) this.#send(text);
  }
}

export interface StreamControls {
  /** How many streams are open now. */
  connections(): number;
  /** Breaks every open stream. New ones are accepted. */
  cut(): void;
  /** Messages arrive this much later from now on. 0 turns it off. */
  delay(ms: number): void;
  /** The next `count` messages arrive twice. */
  repeat(count?: number): void;
  /** The next `count` messages are gathered, and then arrive newest first. */
  reorder(count?: number): void;
  /** The next `count` messages reach no open stream. */
  drop(count?: number): void;
  /** Open streams go silent, keep-alives included, yet stay open. Returns the way to resume. */
  stall(): () => void;
}

type Delivery = () => void;

/** The unreliable network between a stand-in and its streaming clients. */
export class StreamFaults {
  readonly outlets = new Set<FaultyStream>();
  readonly #delayed = new Map<NodeJS.Timeout, Delivery>();
  #gathered: Delivery[] = [];
  #delayMs = 0;
  #toRepeat = 0;
  #toReorder = 0;
  #toDrop = 0;

  readonly controls: StreamControls = {
    connections: () => this.outlets.size,
    cut: () => {
      for (const outlet of this.outlets) outlet.cut();
      this.outlets.clear();
    },
    delay: (ms) => {
      this.#delayMs = ms;
    },
    repeat: (count = 1) => {
      this.#toRepeat = count;
    },
    reorder: (count = 2) => {
      this.#toReorder = count;
    },
    drop: (count = 1) => {
      this.#toDrop = count;
    },
    stall: () => {
      const stalled = [...this.outlets];
      for (const outlet of stalled) outlet.hold();
      return () => {
        for (const outlet of stalled) outlet.release();
      };
    },
  };

  /** Runs one message's delivery as the faults in force allow. */
  carry(delivery: Delivery): void {
    if (this.#toDrop > 0) {
      this.#toDrop -= 1;
      return;
    }

    this.#gathered.push(delivery);
    if (this.#toRepeat > 0) {
      this.#toRepeat -= 1;
      this.#gathered.push(delivery);
    }

    this.#toReorder = Math.max(0, this.#toReorder - 1);
    if (this.#toReorder === 0) this.#sendGathered();
  }

  /** Ends every fault, and delivers whatever was held back. */
  heal(): void {
    this.#delayMs = 0;
    this.#toRepeat = 0;
    this.#toReorder = 0;
    this.#toDrop = 0;

    for (const [timer, delivery] of this.#delayed) {
      clearTimeout(timer);
      delivery();
    }
    this.#delayed.clear();

    this.#sendGathered();
    for (const outlet of this.outlets) outlet.release();
  }

  #sendGathered(): void {
    const newestFirst = this.#gathered.reverse();
    this.#gathered = [];

    for (const delivery of newestFirst) {
      if (this.#delayMs === 0) delivery();
      else this.#sendLater(delivery);
    }
  }

  #sendLater(delivery: Delivery): void {
    const timer = setTimeout(() => {
      this.#delayed.delete(timer);
      delivery();
    }, this.#delayMs);
    this.#delayed.set(timer, delivery);
  }
}

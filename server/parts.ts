interface Closable {
  close(): unknown;
}

/** What a server has started. It is closed in reverse order, so each part outlives its users. */
export class Parts {
  readonly #started: Closable[] = [];

  add<Part extends Closable>(part: Part): Part {
    this.#started.push(part);
    return part;
  }

  /** Runs a task again and again, never two at once. One that fails is simply due again. */
  repeat(intervalMs: number, task: () => Promise<unknown>): void {
    let running: Promise<unknown> | undefined;

    const timer = setInterval(() => {
      running ??= task()
        .catch(() => {})
        .finally(() => {
          running = undefined;
        });
    }, intervalMs);

    this.add({
      close() {
        clearInterval(timer);
        return running;
      },
    });
  }

  async close(): Promise<void> {
    for (const part of this.#started.splice(0).reverse()) await part.close();
  }
}

/** Longer than it takes to stop a click or a keystroke that was meant for something else. */
export const SETTLE_MS = 500;

/**
 * Decides whether a press was deliberate. It was if the button had been unchanged for `SETTLE_MS`
 * when the press began, and stayed so until it ended.
 */
export class PressGuard {
  readonly #listeners = new Set<() => void>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #armed = false;
  #pressSpoiled = false;

  readonly isArmed = (): boolean => this.#armed;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** The button appeared, moved or changed its meaning, or the person was busy elsewhere. */
  readonly disturb = (): void => {
    this.#pressSpoiled = true;
    this.#setArmed(false);

    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#setArmed(true), SETTLE_MS);
  };

  beginPress(): void {
    this.#pressSpoiled = !this.#armed;
  }

  /** Assistive technology may click with no press before it: pass `begun: false` for that. */
  endPress({ begun }: { begun: boolean }): boolean {
    const deliberate = this.#armed && !(begun && this.#pressSpoiled);
    this.#pressSpoiled = true;

    return deliberate;
  }

  #setArmed(armed: boolean): void {
    if (armed === this.#armed) return;

    this.#armed = armed;
    for (const listener of this.#listeners) listener();
  }
}

import { failure, messageOf, type Outcome } from '../model/action.ts';
import type { Credential, InputEdit, SignInOutcome } from '../model/source.ts';
import { type Entry, editEntry } from './journal/entry.ts';
import { Runner, type RunnerDeps } from './runner.ts';
import type { Registration } from './sources.ts';

/** The sign-in state of one source. Each change of user starts a new runner. */
export class SourceSession {
  readonly #registration: Registration;
  readonly #deps: RunnerDeps;
  readonly #onChange: () => void;
  #runner: Runner;
  #queue: Promise<void>;
  #closed = false;

  constructor(
    registration: Registration,
    deps: RunnerDeps,
    credential: Credential | null,
    onChange: () => void,
  ) {
    this.#registration = registration;
    this.#deps = deps;
    this.#onChange = onChange;
    this.#runner = this.#newRunner(credential);
    this.#queue = this.#runner.start();
  }

  get runner(): Runner {
    return this.#runner;
  }

  /** Resolves once the start, and each change of user so far, is done. */
  get settled(): Promise<void> {
    return this.#queue;
  }

  async signIn(username: string, password: string): Promise<Outcome> {
    const outcome = await this.#authenticate(username, password);
    if (!outcome.ok) return outcome;

    await this.#enqueue(() => this.#changeTo(outcome.credential));
    return { ok: true };
  }

  signOut(): Promise<void> {
    return this.#enqueue(async () => {
      if (this.#runner.credential) await this.#eraseAndStartAs(null);
    });
  }

  /** Erases the journal. The user stays signed in, and the source goes on from where it was. */
  eraseAndRestart(): Promise<void> {
    return this.#enqueue(() =>
      this.#eraseAndStartAs(this.#runner.credential, this.#runner.bookmark()),
    );
  }

  async close(): Promise<void> {
    await this.#queue;
    this.#closed = true;
    await this.#runner.stop('keep');
  }

  async #authenticate(username: string, password: string): Promise<SignInOutcome> {
    try {
      const { signIn } = await this.#registration.load(this.#deps.network.config);
      if (!signIn) return failure('This source has no sign-in.');

      return await signIn(this.#deps.network, username, password);
    } catch (error) {
      return failure(messageOf(error));
    }
  }

  async #changeTo(credential: Credential): Promise<void> {
    const previous = this.#runner;
    const { username } = (previous.credential ?? credential).identity;

    await previous.stop('keep');
    const inherited =
      username === credential.identity.username ? await previous.unsavedDecisions() : [];

    this.#replaceRunner(credential);
    await this.#runner.start({ entries: inherited });
  }

  /** A reducer cannot unlearn, so the source starts again on what is left of its journal. */
  async #forget(edit: InputEdit): Promise<void> {
    const previous = this.#runner;
    if (this.#closed) return;

    await previous.stop('keep');
    const unsaved = await previous.unsavedDecisions();

    this.#replaceRunner(previous.credential);
    await this.#runner.start({ edit, entries: unsaved.flatMap((entry) => editEntry(entry, edit)) });
  }

  async #eraseAndStartAs(credential: Credential | null, entries: Entry[] = []): Promise<void> {
    await this.#runner.stop('erase');
    this.#replaceRunner(credential);
    await this.#runner.start({ entries });
  }

  /** Runs changes one at a time. Read the credential inside `change`: an earlier one may replace it. */
  #enqueue(change: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(change);
    return this.#queue;
  }

  #replaceRunner(credential: Credential | null): void {
    this.#runner = this.#newRunner(credential);
    this.#onChange();
  }

  #newRunner(credential: Credential | null): Runner {
    return new Runner(this.#registration, this.#deps, credential, (edit) => {
      void this.#enqueue(() => this.#forget(edit));
    });
  }
}

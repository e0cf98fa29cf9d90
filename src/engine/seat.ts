import { failure, messageOf, type Outcome } from '../model/action.ts';
import type { Credential, SignInOutcome } from '../model/source.ts';
import { Runner, type Surroundings } from './runner.ts';
import type { Registration } from './sources.ts';

/** Who is signed in to one source. Each change of person starts a new run, in turn. */
export class Seat {
  readonly #registration: Registration;
  readonly #around: Surroundings;
  readonly #onChange: () => void;
  #runner: Runner;
  #turns: Promise<void>;

  constructor(
    registration: Registration,
    around: Surroundings,
    credential: Credential | null,
    onChange: () => void,
  ) {
    this.#registration = registration;
    this.#around = around;
    this.#onChange = onChange;
    this.#runner = new Runner(registration, around, credential);
    this.#turns = this.#begin();
  }

  get runner(): Runner {
    return this.#runner;
  }

  async signIn(username: string, password: string): Promise<Outcome> {
    const outcome = await this.#authenticate(username, password);
    if (!outcome.ok) return outcome;

    await this.#restart(() => outcome.credential, 'keep');
    return { ok: true };
  }

  signOut(): Promise<void> {
    return this.#restart(() => null, this.#runner.credential ? 'erase' : 'keep');
  }

  /** Erases the journal and keeps the person. */
  startAfresh(): Promise<void> {
    return this.#restart(() => this.#runner.credential, 'erase');
  }

  async close(): Promise<void> {
    await this.#turns;
    await this.#runner.stop('keep');
  }

  async #begin(): Promise<void> {
    const account = this.#registration.account?.(this.#around.network.config);

    if (account && !this.#runner.credential) {
      const outcome = await this.#authenticate(account.username, account.password);
      if (outcome.ok) this.#seat(outcome.credential);
    }

    await this.#runner.start();
  }

  async #authenticate(username: string, password: string): Promise<SignInOutcome> {
    try {
      const { signIn } = await this.#registration.load();
      if (!signIn) return failure('This source has no sign-in.');

      return await signIn(this.#around.network, username, password);
    } catch (error) {
      return failure(messageOf(error));
    }
  }

  #restart(credential: () => Credential | null, journal: 'keep' | 'erase'): Promise<void> {
    this.#turns = this.#turns.then(async () => {
      await this.#runner.stop(journal);
      this.#seat(credential());
      await this.#runner.start();
    });

    return this.#turns;
  }

  #seat(credential: Credential | null): void {
    this.#runner = new Runner(this.#registration, this.#around, credential);
    this.#onChange();
  }
}

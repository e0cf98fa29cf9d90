import { failure, messageOf, type Outcome } from '../model/action.ts';
import type { Credential, SignInOutcome } from '../model/source.ts';
import { Runner, type RunnerDeps } from './runner.ts';
import type { Registration } from './sources.ts';

/** Who is signed in to one source. Each change of person starts a new run, in turn. */
export class SourceSession {
  readonly #registration: Registration;
  readonly #around: RunnerDeps;
  readonly #onChange: () => void;
  #runner: Runner;
  #turns: Promise<void>;

  constructor(
    registration: Registration,
    around: RunnerDeps,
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

    await this.#inTurn(() => this.#changeTo(outcome.credential));
    return { ok: true };
  }

  signOut(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#runner.credential) await this.#eraseAndStartAs(null);
    });
  }

  /** Erases the journal and keeps the person. */
  startAfresh(): Promise<void> {
    return this.#inTurn(() => this.#eraseAndStartAs(this.#runner.credential));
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

  async #changeTo(credential: Credential): Promise<void> {
    const previous = this.#runner;
    const { username } = (previous.credential ?? credential).identity;

    await previous.stop('keep');
    const inherited = username === credential.identity.username ? await previous.atRisk() : [];

    this.#seat(credential);
    await this.#runner.start(inherited);
  }

  async #eraseAndStartAs(credential: Credential | null): Promise<void> {
    await this.#runner.stop('erase');
    this.#seat(credential);
    await this.#runner.start();
  }

  /** Who is signed in must be read within the turn: an earlier one may be about to change it. */
  #inTurn(change: () => Promise<void>): Promise<void> {
    this.#turns = this.#turns.then(change);
    return this.#turns;
  }

  #seat(credential: Credential | null): void {
    this.#runner = new Runner(this.#registration, this.#around, credential);
    this.#onChange();
  }
}

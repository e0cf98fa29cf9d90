/** One run of the verifier: what it was given, and how far it has got. */

import type { Profile } from './canonical.ts';
import { CHECKS, type Check, type CheckResult, EXPORT_CHECKS } from './checks.ts';
import { normalise } from './crypto/wire.ts';
import { type KeyRole, keysIn, type Trust } from './keys.ts';
import type { Swarm } from './records/swarm.ts';
import type { Gap } from './verdict.ts';

export interface Progress {
  check: Check;
  done: number;
  total: number;
}

export interface VerifyOptions extends Trust {
  nowMs: number;
  onProgress?: (progress: Progress) => void;
}

export interface NegativeCaseResult {
  id: string;
  path: string;
  expectedCode: string;
  outcome: 'failed as stated' | 'not as stated' | 'not checked';
  /** Why the case was refused. Null if it was not. */
  sentence: string | null;
}

export class Run {
  check: Check = 'files';
  profile: Profile | null = null;
  swarm: Swarm | null = null;
  readonly now: bigint;
  /** What was left unchecked, and by which check. */
  readonly gaps = new Map<Gap, Check>();
  readonly negativeCases: NegativeCaseResult[] = [];
  readonly #options: VerifyOptions;
  readonly #begun = new Set<Check>(['files']);
  #isLastCheck = false;

  constructor(options: VerifyOptions) {
    this.#options = options;
    this.now = BigInt(Math.floor(options.nowMs));
  }

  /** A separate run with the same keys and clock, for a negative case. */
  fork(): Run {
    return new Run({ ...this.#options, onProgress: undefined });
  }

  keys(role: KeyRole): Set<string> {
    return new Set(keysIn(this.#options, role).map(normalise));
  }

  begin(check: Check): void {
    if (this.#isLastCheck) return;

    this.check = check;
    this.#begun.add(check);
    this.progress(0, 0);
  }

  /** Everything that runs from now on counts as part of `check`. */
  beginLast(check: Check): void {
    this.begin(check);
    this.#isLastCheck = true;
  }

  leaveUnchecked(gap: Gap): void {
    if (!this.gaps.has(gap)) this.gaps.set(gap, this.check);
  }

  readonly progress = (done: number, total: number): void => {
    this.#options.onProgress?.({ check: this.check, done, total });
  };

  /** The checks that apply to this bundle. Runtime parity is listed only if it was reached. */
  results(failed: Check | null): CheckResult[] {
    const isExport = this.#begun.has('manifest');
    const partial = new Set(this.gaps.values());

    const applies = (check: Check): boolean =>
      check === 'runtime-parity'
        ? this.#begun.has(check)
        : isExport || !EXPORT_CHECKS.includes(check);

    return CHECKS.filter(applies).map((check): CheckResult => {
      if (check === failed) return { check, outcome: 'failed' };
      if (!this.#begun.has(check)) return { check, outcome: 'not run' };
      return { check, outcome: partial.has(check) ? 'partly checked' : 'no fault found' };
    });
  }
}

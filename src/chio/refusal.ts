import type { Check } from './checks.ts';

/** What went wrong, in terms that call for different responses from a reviewer. */
export type RefusalKind =
  /** Signed by a key that the reviewer has not chosen to trust. */
  | 'untrusted'
  /** Bytes differ from the ones that were signed or digested. */
  | 'altered'
  | 'expired'
  /** Dated later than the time of the check. */
  | 'premature'
  | 'revoked'
  /** Takes more depth, budget, scope, reach or uses than it was granted. */
  | 'overreach'
  /** Two parts of the bundle disagree. */
  | 'inconsistent'
  | 'missing'
  | 'malformed'
  /** Past a limit of size, count or nesting. */
  | 'oversized';

/** A harmless way of saving a file that still changes its digest. */
export type Resave = 'byte-order-mark' | 'line-ends' | 'final-newline' | 'indentation';

export interface EdgeRef {
  from: string;
  to: string;
}

export interface Signer {
  role: 'witness' | 'root' | 'bundle';
  key: string;
}

/** Where a fault lies, and the values that show it. */
export interface Detail {
  /** A file's path within the bundle. */
  artifact?: string;
  field?: string;
  expected?: string;
  actual?: string;
  task?: string;
  edge?: EdgeRef;
  /** `edge` leads back to a task that it descends from. */
  closesLoop?: true;
  join?: string;
  /** The key that would have to be trusted. */
  signer?: Signer;
  /** Set when undoing these changes gives back the expected digest. */
  resaved?: Resave[];
}

export interface Refusal extends Detail {
  /** Word for word what `chio proof verify` says, wherever Chio fixes the wording. */
  sentence: string;
  kind: RefusalKind;
  check: Check;
}

/** Thrown by a rule. The caller adds which check was running. */
export class Refused extends Error {
  readonly kind: RefusalKind;
  readonly detail: Detail;

  constructor(kind: RefusalKind, sentence: string, detail: Detail = {}) {
    super(sentence);
    this.kind = kind;
    this.detail = detail;
  }

  /** The same refusal, with `prefix` before its sentence. */
  behind(prefix: string): Refused {
    return new Refused(this.kind, prefix + this.message, this.detail);
  }

  during(check: Check): Refusal {
    return { sentence: this.message, kind: this.kind, check, ...this.detail };
  }
}

/** The result of `read`, or null where a rule refuses. Faults of the program still throw. */
export function unlessRefused<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refused) return null;
    throw error;
  }
}

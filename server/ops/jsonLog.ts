import { maskText } from '../../src/protocol/mask/masker.ts';
import type { Call } from './calls.ts';

/** The terminal as one JSON object a line, for a log collector. Secrets in any text are masked. */
export class JsonLog {
  readonly #print: (line: string) => void;

  constructor(print: (line: string) => void) {
    this.#print = print;
  }

  info(message: string): void {
    this.#write('info', maskText(message));
  }

  error(error: unknown): void {
    const { message, stack = '' } = error instanceof Error ? error : { message: String(error) };
    this.#write('error', maskText(message), { stack: maskText(stack) });
  }

  call(call: Call): void {
    const isProbe = call.status === 200 && /\/(healthz|metrics)$/.test(call.route ?? '');
    if (!isProbe) this.#write(call.status >= 500 ? 'error' : 'info', 'call', call);
  }

  #write(level: string, message: string, fields = {}): void {
    this.#print(JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
  }
}

import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { errorCode, errorMessage } from '../../server/userError.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export interface Ending {
  /** As a shell would give it. */
  status: number;
  /** Why it failed, if it did. */
  note?: string;
  neverStarted?: true;
}

/** Runs a program with no shell, on this process's terminal, and passes signals on to it. */
export function runCommand([program = '', ...args]: string[]): Promise<Ending> {
  const child = spawn(program, args, { stdio: 'inherit' });

  for (const signal of STOP_SIGNALS) process.on(signal, () => child.kill(signal));

  return new Promise((resolve) => {
    child.once('error', (error) => {
      const isMissing = errorCode(error) === 'ENOENT';
      const cause = isMissing ? 'there is no such program' : errorMessage(error);
      const note = `Cannot run ${program}: ${cause}.`;

      resolve({ status: isMissing ? 127 : 126, note, neverStarted: true });
    });

    child.once('exit', (status, signal) => {
      if (signal) resolve({ status: 128 + constants.signals[signal], note: `Ended by ${signal}.` });
      else resolve(status ? { status, note: `Exit status ${status}.` } : { status: 0 });
    });
  });
}

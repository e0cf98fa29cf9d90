import { Api } from '../sdk/api.ts';
import { ask } from '../sdk/ask.ts';
import { type ErrorCode, SwarmdeckError } from '../sdk/error.ts';
import { claimRun } from '../sdk/run.ts';
import type { Answer, AskOptions } from '../sdk/types.ts';
import { readApprovers } from './ask/approvers.ts';
import { runCommand, STOP_SIGNALS } from './ask/child.ts';
import { parseAsk } from './ask/flags.ts';
import { requestOf } from './ask/request.ts';

/** From sysexits.h. */
const UNAVAILABLE = 69;
const TRY_AGAIN = 75;
const NOT_PERMITTED = 77;

/** The state that `--json` gives when an approval came and could not be used. */
const STATE_OF_ERROR: Partial<Record<ErrorCode, string>> = {
  'not-approved': 'revoked',
  spent: 'used',
};

function statusOf(state: string): number {
  if (state === 'error') return UNAVAILABLE;
  return ['denied', 'revoked', 'violation'].includes(state) ? NOT_PERMITTED : TRY_AGAIN;
}

/** Returns the exit status. Every path but one ends without running the command. */
export async function runAsk(args: string[]): Promise<number> {
  const { flags, command } = parseAsk(args);
  const request = await requestOf(flags, command, process.env);
  const approvers =
    flags.approvers === undefined ? undefined : await readApprovers(flags.approvers);
  const signal = nextStopSignal();
  let answer: Answer | undefined;

  const options: AskOptions = {
    signal,
    approvers,
    onOpen: ({ url }) => say(`Waiting for approval: ${url}`),
    onOutage: (cause) => say(cause ? 'Lost the server. Still waiting.' : 'The server is back.'),
  };

  function finish(state: string, error?: string, exitStatus = statusOf(state)): number {
    if (error) say(error);
    if (flags.json) console.log(JSON.stringify({ ...answer, state, exitStatus, error }));

    return exitStatus;
  }

  try {
    const api = await Api.open({ dataDir: flags.dataDir });
    await api.whoami(signal);

    answer = await ask(api, request, options);
    say(describe(answer));

    if (answer.state !== 'approved') return finish(answer.state);
    return finish('approved', undefined, await goAhead(api, answer, command, options));
  } catch (error) {
    if (signal.aborted) return finish('withdrawn', 'Stopped. Nothing was run.');
    if (!(error instanceof SwarmdeckError)) throw error;

    return finish(STATE_OF_ERROR[error.code] ?? 'error', error.message);
  }
}

async function goAhead(
  api: Api,
  answer: Answer,
  command: string[],
  options: AskOptions,
): Promise<number> {
  const report = await claimRun(api, answer, options);

  // The caller does the work, so all that can be recorded is that the approval was used.
  if (command.length === 0) return 0;

  const { status, note, neverStarted } = await runCommand(command);
  if (neverStarted && note) say(note);

  const isRecorded = await report(status === 0 ? 'completed' : 'failed', note, nextStopSignal());
  if (!isRecorded) say('The server could not be told how the command ended.');

  return status;
}

/** The handlers stay: under npm a Ctrl-C arrives twice, and must not cut a withdrawal short. */
function nextStopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => stop.abort());

  return stop.signal;
}

function describe({ state, approvers, decidedBy, reason }: Answer): string {
  if (state === 'expired') return 'The request expired with no answer.';

  const what = state === 'violation' ? 'forbidden by the policy' : state;
  const who = approvers.length > 0 && state === 'approved' ? approvers.join(', ') : decidedBy;

  return `The request was ${what}${who ? ` by ${who}` : ''}${reason ? `: ${reason}` : '.'}`;
}

/** A person's words must not steer the terminal, or pass for a command to a CI runner. */
function say(line: string): void {
  console.error(line.replace(/\n(?! {2}http)|[^\P{Cc}\n]/gu, ' '));
}

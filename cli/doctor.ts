import { homedir } from 'node:os';
import { Api } from '../sdk/api.ts';
import { hasCode, SwarmdeckError } from '../sdk/error.ts';
import { readConnection, serverFor } from '../sdk/hooks/connection.ts';
import type { ServerOptions } from '../sdk/types.ts';
import { createCommand, DATA_DIR_FLAG } from './arguments.ts';
import { checkHooks } from './connect/checks.ts';

export interface Finding {
  check: string;
  ok: boolean;
  detail: string;
  /** What to do, where `detail` does not say. */
  cure?: string;
}

/** An approval may last as little as five minutes, and is checked against this machine's clock. */
const MAX_CLOCK_ERROR_MS = 60_000;

const FLAGS = [DATA_DIR_FLAG, { usage: '--json', help: 'Print the findings as JSON' }];

export async function runDoctor(args: string[]): Promise<number> {
  const { dataDir, json } = createCommand('swarmdeck doctor', FLAGS)
    .description('Check that agents on this machine can reach the console')
    .addHelpText('after', '\nExit status: 0 if all is well, 1 if not, 2 for wrong usage.')
    .parse(args, { from: 'user' })
    .opts<{ dataDir?: string; json?: true }>();

  const connection = readConnection(homedir());
  const connected = connection.files.map(({ path }) => path);

  const findings: Finding[] = [
    ...(await checkServer(dataDir ? { dataDir } : serverFor(connection, process.env))),
    ...(await checkHooks(homedir(), process.env, connected)),
  ];

  console.log(json ? JSON.stringify(findings) : findings.map(asText).join('\n'));
  return findings.every(({ ok }) => ok) ? 0 : 1;
}

/** The server, the token and the clock. Each needs the one before it. */
async function checkServer(options: ServerOptions): Promise<Finding[]> {
  try {
    const api = await Api.open(options);
    const { name, time } = await api.whoami();

    return [
      { check: 'server', ok: true, detail: `It answers at ${api.server.url}` },
      { check: 'token', ok: true, detail: `It is accepted, under the name ${name}.` },
      checkClock(Date.now() - Date.parse(time)),
    ];
  } catch (error) {
    if (!(error instanceof SwarmdeckError)) throw error;

    const detail = error.message;
    if (hasCode(error, 'bad-token')) return [{ check: 'token', ok: false, detail }];

    const cure =
      'Start the server with swarmdeck, or set SWARMDECK_URL to the address that it prints.';
    return [{ check: 'server', ok: false, detail, cure }];
  }
}

function checkClock(aheadMs: number): Finding {
  if (Math.abs(aheadMs) <= MAX_CLOCK_ERROR_MS) {
    return { check: 'clock', ok: true, detail: "It is within a minute of the server's." };
  }

  return {
    check: 'clock',
    ok: false,
    detail: `It is ${Math.round(Math.abs(aheadMs) / 1000)} s ${aheadMs > 0 ? 'ahead of' : 'behind'} the server's.`,
    cure: 'Turn on time synchronisation on both machines. Receipts are checked against this clock.',
  };
}

function asText({ check, ok, detail, cure }: Finding): string {
  const line = `${ok ? 'ok    ' : 'FAILED'}  ${check.padEnd(6)}  ${detail}`;
  return cure ? `${line}\n${' '.repeat(16)}${cure}` : line;
}

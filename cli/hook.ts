import { homedir } from 'node:os';
import { text } from 'node:stream/consumers';
import { Argument } from 'commander';
import { readConnection, serverFor } from '../sdk/hooks/connection.ts';
import { TOOLS, type Tool } from '../sdk/hooks/handOver.ts';
import { askPermission } from '../sdk/hooks/permission.ts';
import { send } from '../sdk/hooks/sender.ts';
import type { ServerOptions } from '../sdk/types.ts';
import { errorMessage } from '../server/userError.ts';
import { createCommand } from './arguments.ts';
import { COMMAND_FILE } from './hook/programs.ts';

/** How long the card's withdrawal may hold up a hook that was told to stop. */
const STOP_WITHIN_MS = 1000;

/** Exits with 0 whatever happens: both tools take the status 2 for a denial. */
export async function runHook(args: string[]): Promise<never> {
  const command = createCommand('swarmdeck hook', []).description(
    'What the hooks that swarmdeck connect adds are made of. You need not run it yourself.',
  );

  command
    .command('ask')
    .description('Put the PermissionRequest on standard input to the console')
    .addArgument(new Argument('<tool>').choices(TOOLS))
    .requiredOption('--wait <seconds>', 'How long to wait for an answer', Number)
    .option('--asks-only', 'Send no events')
    .action(answerTool);

  command
    .command('send <folder>')
    .description("Send on what a session's hooks hand over, starting with standard input")
    .action(async (folder: string) => send(folder, server(), await text(process.stdin)));

  await command.parseAsync(args, { from: 'user' }).catch((error: unknown) => {
    if (errorMessage(error)) console.error(`Swarmdeck gave no decision. ${errorMessage(error)}`);
  });

  process.exit(0);
}

function server(): ServerOptions {
  return serverFor(readConnection(homedir()), process.env);
}

async function answerTool(tool: Tool, flags: { wait: number; asksOnly?: true }): Promise<void> {
  const stop = new AbortController();

  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.on(signal, () => {
      stop.abort();
      setTimeout(() => process.exit(0), STOP_WITHIN_MS);
    });
  }

  const decision = await askPermission(await text(process.stdin), {
    header: { tool, asksOnly: flags.asksOnly ?? false },
    waitMs: flags.wait * 1000,
    home: homedir(),
    program: COMMAND_FILE,
    server: server(),
    signal: stop.signal,
  });

  if (decision === undefined) return;

  const output = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
  await new Promise((written) => process.stdout.write(`${JSON.stringify(output)}\n`, written));
}

import { UserError } from '../../server/userError.ts';
import { createCommand, DATA_DIR_FLAG } from '../arguments.ts';

const FLAGS = [
  { usage: '--title <text>', help: 'What you ask for; by default, it names the program' },
  { usage: '--env <name>', help: 'Makes it a deploy to this environment' },
  { usage: '--target <host>', help: 'The host that it acts on' },
  { usage: '--reason <text>', help: 'Why' },
  { usage: '--link <url>', help: 'Where the approver can read more; repeatable', repeatable: true },
  { usage: '--diff <file>', help: 'A unified diff of what would change' },
  { usage: '--proof <bundle>', help: 'A Chio proof bundle: a folder or an archive' },
  { usage: '--approvers <file>', help: 'Run only if the passkeys in this file have signed' },
  { usage: '--timeout <time>', help: 'How long to wait, such as 90s, 30m or 2d; default 1h' },
  { usage: '--id <id>', help: 'Asking again with the same id finds the same request' },
  { usage: '--json', help: 'Print the answer as a line of JSON, after any output of the command' },
  DATA_DIR_FLAG,
];

const FOOTER = `
The command runs exactly as given, with no shell, and only after a signed approval.

Environment:
  SWARMDECK_URL, SWARMDECK_TOKEN   The server and an agent token; default: the local server

Exit status: the command's own, or 0 if there is none; 77 if denied, revoked or forbidden;
75 if expired, withdrawn or already used; 69 if there is no server, it refuses the token or
the request, or the receipt is bad; 2 for wrong usage.`;

export interface AskFlags {
  title?: string;
  env?: string;
  target?: string;
  reason?: string;
  link?: string[];
  diff?: string;
  proof?: string;
  approvers?: string;
  timeout?: string;
  id?: string;
  json?: true;
  dataDir?: string;
}

/** Only what follows `--` is the command, so a word with its quotes forgotten can never run. */
export function parseAsk(args: string[]): { flags: AskFlags; command: string[] } {
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const command = args.slice(split + 1);

  const parsed = createCommand('swarmdeck ask', FLAGS)
    .description('Ask a person for approval, wait for it, and then run a command')
    .usage('[options] [-- command...]')
    .allowExcessArguments()
    .addHelpText('after', FOOTER)
    .parse(args.slice(0, split), { from: 'user' });

  const flags = parsed.opts<AskFlags>();
  const [stray] = parsed.args;

  if (stray !== undefined) {
    throw new UserError(`Unexpected '${stray}'. Put -- before the command to run.`);
  }
  if (split < args.length && !command[0]) throw new UserError('There is no command after --.');
  if (command.length === 0 && !flags.title?.trim()) {
    throw new UserError('Give a --title, or a command after --. See swarmdeck ask --help.');
  }

  return { flags, command };
}

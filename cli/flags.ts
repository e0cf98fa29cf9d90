import type { Command } from 'commander';
import { version } from '../package.json';
import { checkSettings } from '../server/settings/check.ts';
import type { Settings } from '../server/settings/schema.ts';
import { SOURCES } from '../server/sources.ts';
import { UserError } from '../server/userError.ts';
import { createCommand, KEY_FLAGS, toOption } from './arguments.ts';
import { SUBCOMMANDS } from './subcommands.ts';

const FLAG_GROUPS = {
  'Sources. With none: the built-in bus, and a local Swarm daemon or else the demo.': [
    { usage: '--demo', help: 'A simulated swarm' },
    ...SOURCES.flatMap((source) => source.flags),
  ],
  'Trust:': KEY_FLAGS,
  'Serving:': [
    { usage: '--port <n>', help: 'Default 4747; 0 picks a free one' },
    { usage: '--host <address>', help: 'Default 127.0.0.1' },
    { usage: '--base <path>', help: 'The path to serve under; default /' },
    { usage: '--public-url <url>', help: 'The address that users see behind a reverse proxy' },
    { usage: '--read-only', help: 'Nothing can be sent or changed' },
    { usage: '--data-dir <folder>', help: 'The database and the keys; default ~/.swarmdeck' },
    { usage: '--database <url>', help: 'A postgres:// address, which several servers may share' },
    { usage: '--log-format <text|json>', help: 'With json, one object a line and no access key' },
    { usage: '--now <ISO time or ms>', help: "Hold the console's clock still" },
    {
      usage: '--config <file.json>',
      help: 'The same options in camelCase, and per-source settings; flags win',
    },
  ],
};

const FOOTER = `
Environment:
  SWARMDECK_SECRET                    With --database: the secret that every server shares
  SWARMDECK_SWARMD_TOKEN              The daemon's token, in place of its token file
  SWARMDECK_GRAYMATTER_TOKEN          The sign-in with which the server listens to ValkyrAI
  SWARMDECK_BROKER_LOGIN              The login with which it listens to a broker,
  SWARMDECK_BROKER_PASSCODE           and its passcode
  SWARM_URL, SWARM_HOME               Where to look for a local daemon
  CHIO_SWARM_TRUSTED_WITNESS_KEYS     Trusted keys, separated by commas
  CHIO_TRANSACTION_TRUSTED_ROOT_KEYS
  CHIO_PROOF_ROOM_TRUSTED_BUNDLE_SIGNER_KEYS

Exit status: 0 after SIGINT or SIGTERM, 1 if the server cannot start, 2 for wrong usage.`;

/** `swarmdeck` with no subcommand, which serves the console. Its help lists the subcommands. */
export function serveCommand(): Command {
  const command = createCommand('swarmdeck', [])
    .description('A browser console for agent swarms. With no command, it serves the console.')
    .version(version, '-v, --version', 'Print the version')
    .addHelpText('after', FOOTER);

  for (const [heading, flags] of Object.entries(FLAG_GROUPS)) {
    for (const flag of flags) command.addOption(toOption(flag).helpGroup(heading));
  }

  command.commandsGroup('Commands, each with its own --help:');
  for (const [name, { summary }] of SUBCOMMANDS) {
    command
      .command(name)
      .summary(summary)
      .action(() => {
        throw new UserError(`Put '${name}' before any option. See swarmdeck --help.`);
      });
  }

  return command.allowExcessArguments().action(() => {
    const [word] = command.args;
    if (word !== undefined) throw new UserError(`Unknown command '${word}'. See swarmdeck --help.`);
  });
}

export function parseFlags(args: string[]): { flags: Settings; configFile: string | undefined } {
  const { config, ...given } = serveCommand()
    .parse(args, { from: 'user' })
    .opts<{ config?: string }>();

  return { flags: checkSettings(given, flagFor), configFile: config };
}

function flagFor(path: string): string {
  const [key = ''] = path.split('.');
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

import { Command, InvalidArgumentError, Option } from 'commander';
import type { Flag } from '../server/sources.ts';
import { UserError } from '../server/userError.ts';

export const DATA_DIR_FLAG = {
  usage: '--data-dir <folder>',
  help: "The local server's data folder; default ~/.swarmdeck",
};

export const KEY_FLAGS: Flag[] = [
  {
    usage: '--witness-key <hex>',
    help: 'A trusted Chio witness key; repeatable',
    repeatable: true,
  },
  { usage: '--root-key <hex>', help: 'A trusted Chio root key; repeatable', repeatable: true },
  {
    usage: '--bundle-key <hex>',
    help: 'A trusted signer of Chio exports; repeatable',
    repeatable: true,
  },
];

/**
 * A command that throws a `UserError` in place of ending the process: with status 2 for wrong
 * usage, and with status 0 and no message once it has printed its help or version.
 */
export function createCommand(name: string, flags: Flag[]): Command {
  const command = new Command(name)
    .helpOption('-h, --help', 'Print this text')
    .showSuggestionAfterError(false)
    .configureOutput({ outputError: () => {} })
    .exitOverride(({ exitCode, message }) => {
      if (exitCode === 0) throw new UserError('', 0);

      const fault = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
      throw new UserError(`${fault.replace(/\.$/, '')}. See ${name} --help.`);
    });

  for (const flag of flags) command.addOption(toOption(flag));
  return command;
}

export function toOption({ usage, help, repeatable }: Flag): Option {
  const option = new Option(usage, help);
  if (!option.required) return option;

  return option.argParser((value, earlier: string | string[] | undefined) => {
    // Commander would take `--data-dir --read-only` for a folder, and the console would be writable.
    if (/^--?[a-z]/.test(value)) throw new InvalidArgumentError('Its value is missing');

    if (repeatable) return [earlier ?? [], value].flat();
    if (earlier !== undefined) throw new InvalidArgumentError('It can be given only once');

    return value;
  });
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads `90s` or `1h30m`. A bare number is seconds, as for `timeout` and `sleep`. */
export function parseTimeout(given: string, flag = '--timeout'): number {
  const part = /(\d+(?:\.\d+)?) *(ms|[smhd]|$) */g;
  const time = given.trim().toLowerCase();

  const total = [...time.matchAll(part)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * (UNIT_MS[unit || 's'] ?? 0),
    0,
  );

  if (total >= 1 && time.replace(part, '') === '') return Math.round(total);
  throw new UserError(`${flag}: Give a time such as 90s, 30m, 1h or 2d.`);
}

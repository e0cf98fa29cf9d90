import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../server/environment.ts';
import { checkSettings } from '../server/settings/check.ts';
import { trustedKeys } from '../server/settings/trustedKeys.ts';
import { errorCode, errorMessage, UserError } from '../server/userError.ts';
import { verdictOn } from '../src/chio/examine.ts';
import { findBundles } from '../src/chio/intake/findBundles.ts';
import { KEY_VARIABLES, type KeyRole, trustFrom } from '../src/chio/keys.ts';
import type { VerifyOptions } from '../src/chio/run.ts';
import type { Verdict } from '../src/chio/verdict.ts';
import { createCommand, KEY_FLAGS } from './arguments.ts';
import { filesAt } from './verify/files.ts';
import { asJson, asText, testKeyWarnings } from './verify/print.ts';

const FOOTER = `
A bundle is a folder, or a .zip, .tgz, .tar.gz, .tar or .tar.zst. A folder or archive of many
bundles gives a verdict on each.

Environment:
  ${KEY_VARIABLES.witness}     More trusted keys, separated by commas
  ${KEY_VARIABLES.root}
  ${KEY_VARIABLES.bundle}

Exit status: 0 if all are verified, 1 if any is rejected, else 3 if any is incomplete;
2 for wrong usage.`;

const FLAGS = [
  ...KEY_FLAGS,
  { usage: '--now <ISO time or ms>', help: 'Verify as of this time' },
  { usage: '--json', help: 'Print one line of JSON a bundle: path, verdict, reason, report' },
];

type Flags = { [Role in KeyRole as `${Role}Key`]?: string[] } & { now?: string; json?: true };

/** Returns the exit status. Wrong usage throws a `UserError` before anything is printed. */
export async function runVerify(args: string[], env: Environment = process.env): Promise<number> {
  const command = createCommand('swarmdeck verify', FLAGS)
    .description('Verify Chio swarm-authority bundles, offline')
    .usage('<bundle>... [options]')
    .allowExcessArguments()
    .addHelpText('after', FOOTER)
    .parse(args, { from: 'user' });

  const values = command.opts<Flags>();
  const paths = command.args;

  if (paths.length === 0) throw new UserError('Name a bundle. See swarmdeck verify --help.');
  for (const path of paths) mustExist(path);

  const options: VerifyOptions = {
    ...trustFrom((role) => trustedKeys(role, values[`${role}Key`], env)),
    nowMs: checkSettings({ now: values.now }, () => '--now').now ?? Date.now(),
  };
  for (const warning of testKeyWarnings(options)) console.error(warning);

  const seen = new Set<Verdict['verdict']>();
  for (const given of paths) {
    const { files, folder } = filesAt(given);

    for (const bundle of await findBundles(files)) {
      const own = join(folder, bundle.path);
      const path = resolve(own) === resolve(given) ? given : own;
      const verification = await verdictOn(bundle, options);
      const { verdict } = verification;

      console.log(values.json ? asJson(path, verdict, bundle) : asText(path, verification, bundle));
      seen.add(verdict.verdict);
    }
  }

  if (seen.has('rejected')) return 1;
  return seen.has('incomplete') ? 3 : 0;
}

function mustExist(path: string): void {
  try {
    statSync(path);
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? 'no such file or folder' : errorMessage(error);
    throw new UserError(`${path}: ${cause}.`);
  }
}

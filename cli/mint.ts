import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkSettings } from '../server/settings/check.ts';
import { errorMessage, UserError } from '../server/userError.ts';
import { failureCode } from '../src/chio/failureCodes.ts';
import { NEGATIVE_FIXTURE } from '../src/chio/intake/pinFiles.ts';
import { environmentLines, KEY_ROLES, keysIn } from '../src/chio/keys.ts';
import { FLAWS, mintBundle } from '../src/chio/mint/index.ts';
import { quotedIfNeeded } from '../src/protocol/paths.ts';
import { createCommand } from './arguments.ts';

const FOOTER = `
The folder must be new or empty. It receives valid/, a bundle that verifies for ten years, and
keys.env, the keys to trust for it.`;

const FLAGS = [
  {
    usage: '--export',
    help: 'Make valid/ an export, as chio proof export does: with a signed manifest and negative cases',
  },
  {
    usage: '--with-negatives',
    help: `Also a properly signed bundle for each of ${FLAWS.length} refusals, with the expected results in negatives/`,
  },
  { usage: '--now <ISO time or ms>', help: 'Date the bundles from this time' },
];

type Files = Map<string, string | Uint8Array>;

/** Returns the exit status. Wrong usage throws a `UserError` before anything is written. */
export async function runMint(args: string[]): Promise<number> {
  const command = createCommand('swarmdeck mint', FLAGS)
    .description('Write sample Chio bundles, signed with published test keys')
    .usage('<folder> [options]')
    .allowExcessArguments()
    .addHelpText('after', FOOTER)
    .parse(args, { from: 'user' });

  const values = command.opts<{ export?: true; withNegatives?: true; now?: string }>();
  const [folder, another] = command.args;
  if (!folder || another) throw new UserError('Name one folder. See swarmdeck mint --help.');
  const nowMs = checkSettings({ now: values.now }, () => '--now').now ?? Date.now();

  const valid = await mintBundle({ nowMs, exported: values.export });
  const trust = { ...valid, bundleKeys: values.export ? valid.bundleKeys : [] };
  const negatives = values.withNegatives ? await mintNegatives(nowMs) : [];
  const keys = [
    '# Published test keys: anyone can sign with them.',
    ...environmentLines(trust),
    '',
  ];
  write(
    folder,
    new Map([...under('valid', valid.files), ['keys.env', keys.join('\n')], ...negatives]),
  );

  const flags = KEY_ROLES.flatMap((role) =>
    keysIn(trust, role).map((key) => `--${role}-key ${key}`),
  );
  const count = values.withNegatives ? `${FLAWS.length + 1} bundles` : 'a bundle';
  console.log(`Wrote ${count} and keys.env to ${folder}. To verify:`);
  console.log(`  swarmdeck verify ${quotedIfNeeded(folder)} ${flags.join(' ')}`);
  return 0;
}

async function mintNegatives(nowMs: number): Promise<Files> {
  const files: Files = new Map();

  for (const { name, claim, sentence } of FLAWS) {
    const bundle = await mintBundle({ nowMs, flaw: name });
    for (const [path, bytes] of under(name, bundle.files)) files.set(path, bytes);

    const descriptor = {
      schema: NEGATIVE_FIXTURE,
      id: name,
      claim_ref: `claim.swarm.${claim}`,
      base_fixture: 'valid',
      case: name,
      expected_failure_code: failureCode(sentence),
    };
    files.set(`negatives/${name}.json`, `${JSON.stringify(descriptor, null, 2)}\n`);
  }

  return files;
}

function under(folder: string, files: Files): Files {
  return new Map([...files].map(([path, content]) => [`${folder}/${path}`, content]));
}

function write(folder: string, files: Files): void {
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new UserError(
        `${folder} is not empty. Name a new folder, so that nothing is replaced.`,
      );
    }

    for (const [path, content] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot write to ${folder}: ${errorMessage(error)}`, 1);
  }
}

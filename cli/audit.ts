import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { AuditTrail } from '../server/audit/trail.ts';
import { errorCode, errorMessage, UserError } from '../server/userError.ts';
import { type AuditVerdict, verifyAudit } from '../src/protocol/verifyAudit.ts';
import { administer, withAdminFlags } from './admin.ts';
import { createCommand, toOption } from './arguments.ts';

export async function runAudit(args: string[]): Promise<number> {
  let status = 0;

  const command = withAdminFlags(createCommand('swarmdeck audit', [])).description(
    'Export the audit trail, or check an export.',
  );

  command
    .command('export')
    .description('Write the audit trail to standard output, as JSON Lines')
    .action(() =>
      administer(command, ({ database, secret }) =>
        pipeline(withLineEnds(new AuditTrail(database, secret).export()), process.stdout, {
          end: false,
        }).catch(unlessUnread),
      ),
    );

  command
    .command('verify <file>')
    .description('Check an export, offline. Exits with 0 if it is intact, and else with 1')
    .addOption(
      toOption({
        usage: '--key <key>',
        help: "The server's public key, which must have signed it",
      }),
    )
    .action(async (file: string, { key }: { key?: string }) => {
      const verdict = await verifyFile(file, key?.trim());

      console.log(
        command.opts().json ? JSON.stringify(verdict) : describe(verdict, key !== undefined),
      );
      status = verdict.isIntact ? 0 : 1;
    });

  if (args.length === 0) throw new UserError('Say export or verify. See swarmdeck audit --help.');

  await command.parseAsync(args, { from: 'user' });
  return status;
}

async function* withLineEnds(lines: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const line of lines) yield `${line}\n`;
}

/** A reader such as `head` may stop early. */
function unlessUnread(error: unknown): void {
  if (errorCode(error) !== 'EPIPE') throw error;
}

async function verifyFile(file: string, key: string | undefined): Promise<AuditVerdict> {
  try {
    const handle = await open(file);
    return await verifyAudit(handle.readLines(), key).finally(() => handle.close());
  } catch (error) {
    if (errorCode(error) === undefined) throw error;

    const cause = errorCode(error) === 'ENOENT' ? 'no such file' : errorMessage(error);
    throw new UserError(`Cannot read ${file}: ${cause}.`);
  }
}

function describe(verdict: AuditVerdict, isPinned: boolean): string {
  // The file chose this text, so it must not be able to write a line of its own.
  const signer =
    verdict.key === null ? [] : [`Signing key: ${verdict.key.replace(/[^\w-]/g, '?')}`];
  if (!verdict.isIntact) return [`NOT INTACT. ${verdict.reason}`, ...signer].join('\n');

  return [
    `INTACT. It has ${verdict.entries} entries.`,
    ...signer,
    ...(isPinned
      ? []
      : [
          "Anyone can sign a trail of their own. Check that this is your server's key, or pin it with --key.",
        ]),
  ].join('\n');
}

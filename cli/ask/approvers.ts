import { readFile } from 'node:fs/promises';
import * as v from 'valibot';
import { approversSchema } from '../../sdk/approvers.ts';
import type { Approvers } from '../../sdk/types.ts';
import { errorMessage, UserError } from '../../server/userError.ts';

export async function readApprovers(file: string): Promise<Approvers> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UserError(`--approvers: Cannot read ${file}: ${errorMessage(error)}`);
  });

  // Windows PowerShell's `>` writes UTF-16. The decoder drops a byte order mark.
  const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), approversSchema), text);

  if (!parsed.success) {
    const place = v.getDotPath(parsed.issues[0]);

    throw new UserError(
      `--approvers: ${file} is ${place ? `wrong at ${place}` : 'not such a file'}. Make it with: swarmdeck people approvers`,
    );
  }

  const { approvals, people } = parsed.output;
  if (people.length >= approvals) return parsed.output;

  throw new UserError(`--approvers: ${file} takes ${approvals} approvals, but lists fewer people.`);
}

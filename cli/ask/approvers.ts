import * as v from 'valibot';
import type { Approvers } from '../../sdk/types.ts';
import { UserError } from '../../server/userError.ts';
import { approversSchema } from '../../src/protocol/assertion.ts';
import { readTextFile } from './textFile.ts';

export async function readApprovers(file: string): Promise<Approvers> {
  const text = await readTextFile('--approvers', file);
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

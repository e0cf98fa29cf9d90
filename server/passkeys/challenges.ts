import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import type { ServerSecret } from '../secret.ts';

/* Challenges for making a passkey and for signing in. Asking for one stores nothing. */

const CHALLENGE_MS = 5 * 60_000;

/** `purpose` keeps a challenge from being used for anything else. */
export function newChallenge(secret: ServerSecret, purpose: string): string {
  const sealed = secret.encrypt(`${Date.now() + CHALLENGE_MS} ${purpose}`);
  return Buffer.from(sealed, 'base64').toString('base64url');
}

/** Throws unless this server made the challenge for this purpose, lately, and it is unused. */
export async function spendChallenge(
  sql: Sql,
  secret: ServerSecret,
  { challenge, purpose }: { challenge: string; purpose: string },
): Promise<void> {
  const [, until, stated] = /^(\d+) (.*)$/.exec(secret.decrypt(challenge) ?? '') ?? [];
  const now = Date.now();

  await sql.deleteFrom('spent_challenges').where('expires_at', '<=', now).execute();

  const isFresh =
    stated === purpose &&
    now < Number(until) &&
    (await sql
      .insertInto('spent_challenges')
      .values({ challenge, expires_at: Number(until) })
      .onConflict((conflict) => conflict.doNothing())
      .returning('challenge')
      .executeTakeFirst());

  if (!isFresh) throw new ApiError(403, 'That took too long, or was already used. Try again.');
}

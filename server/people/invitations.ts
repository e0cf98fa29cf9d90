import { type Invitation, JOIN_ROUTE, type Role } from '../../src/model/people.ts';
import { hashOf, newSecret } from '../access/secrets.ts';
import { urlBelow } from '../address.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import type { Edit } from './changes.ts';
import { addDevice, cancelLinks } from './devices.ts';
import { findPerson } from './people.ts';

const DAY_MS = 24 * 3_600_000;

/** Long enough for a link sent on a Friday. */
export const INVITATION_MS = 3 * DAY_MS;

/** For a link that its own person makes, and opens at once. */
export const DEVICE_LINK_MS = 10 * 60_000;

/** For this long after it has accepted a link, a browser may change its person's passkeys. */
const NEWLY_INVITED_MS = 10 * 60_000;

/** How long after its end a link still says that it was used, or has expired. */
const REMEMBERED_MS = 30 * DAY_MS;

const ASK_AGAIN = 'Ask an admin for a new one.';

/** Makes a link that signs one browser in as this person. It replaces any that they have not used. */
export async function invite(
  edit: Edit,
  typedName: string,
  { consoleUrl, lastsMs }: { consoleUrl: string; lastsMs: number },
): Promise<Invitation> {
  const { name } = await findPerson(edit.sql, typedName);
  const secret = newSecret();
  const now = Date.now();

  await cancelLinks(edit, name);
  await edit.sql
    .deleteFrom('invitations')
    .where('expires_at', '<', now - REMEMBERED_MS)
    .execute();

  await edit.sql
    .insertInto('invitations')
    .values({ hash: hashOf(secret), person: name, expires_at: now + lastsMs, used_at: null })
    .execute();

  await edit.report({ type: 'link-made', person: name });

  return {
    name,
    link: urlBelow(consoleUrl, `/${JOIN_ROUTE}#${secret}`).href,
    expiresAt: new Date(now + lastsMs).toISOString(),
  };
}

/** Whom a link would sign in. Throws if it no longer works. */
export async function inviteeOf(sql: Sql, secret: string): Promise<{ name: string; role: Role }> {
  const link = await sql
    .selectFrom('invitations')
    .selectAll()
    .where('hash', '=', hashOf(secret))
    .executeTakeFirst();

  if (link === undefined) {
    throw new ApiError(
      404,
      `This link is not valid. It may have been cut short, cancelled or replaced by a newer one. ${ASK_AGAIN}`,
    );
  }

  if (link.used_at !== null) {
    throw new ApiError(410, `This link has already been used, and works only once. ${ASK_AGAIN}`);
  }

  if (link.expires_at <= Date.now()) throw new ApiError(410, `This link has expired. ${ASK_AGAIN}`);
  return findPerson(sql, link.person);
}

/** Spends a link, and returns the secret of the new device. */
export async function accept(edit: Edit, secret: string, label: string): Promise<string> {
  const { name } = await inviteeOf(edit.sql, secret);

  await edit.sql
    .updateTable('invitations')
    .set({ used_at: Date.now() })
    .where('hash', '=', hashOf(secret))
    .execute();

  return addDevice(edit, name, label, Date.now() + NEWLY_INVITED_MS);
}

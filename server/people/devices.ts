import { randomUUID } from 'node:crypto';
import { OWNER, type Role } from '../../src/model/people.ts';
import { hashOf, newSecret } from '../access/secrets.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import type { Edit } from './changes.ts';

/** A browser that is signed in, and the role that its person has now. */
export interface Device {
  id: string;
  person: string;
  role: Role;
}

/** Far above what one person uses. Past it, the oldest is signed out. */
const MAX_DEVICES = 50;

/** Returns the secret for the browser's cookie. */
export async function addDevice(
  edit: Edit,
  person: string,
  label: string,
  invitedUntil = 0,
): Promise<string> {
  const secret = newSecret();
  const id = randomUUID();

  const others = await edit.sql
    .selectFrom('devices')
    .select('id')
    .where('person', '=', person)
    .orderBy('created_at', 'desc')
    .execute();

  for (const old of others.slice(MAX_DEVICES - 1)) await signOut(edit, person, old.id);

  await edit.sql
    .insertInto('devices')
    .values({
      id,
      hash: hashOf(secret),
      person,
      label,
      created_at: Date.now(),
      invited_until: invitedUntil,
    })
    .execute();

  await edit.report({ type: 'device-added', person, id, label });
  return secret;
}

export async function isNewlyInvited(sql: Sql, id: string): Promise<boolean> {
  const device = await sql
    .selectFrom('devices')
    .select('invited_until')
    .where('id', '=', id)
    .executeTakeFirst();

  return Date.now() < (device?.invited_until ?? 0);
}

export async function endInvitation(sql: Sql, id: string): Promise<void> {
  await sql.updateTable('devices').set({ invited_until: 0 }).where('id', '=', id).execute();
}

export async function passkeysMadeOn(sql: Sql, device: string): Promise<{ id: string }[]> {
  return sql.selectFrom('passkeys').select('id').where('device', '=', device).execute();
}

export async function signOut({ sql, report }: Edit, person: string, id: string): Promise<void> {
  const device = await sql
    .deleteFrom('devices')
    .where('person', '=', person)
    .where('id', '=', id)
    .returning('label')
    .executeTakeFirst();

  if (device === undefined) throw new ApiError(404, `${person} has no such device.`);
  await report({ type: 'device-removed', person, id, label: device.label });
}

/** For a device that is lost. The passkeys and links that could let it back in go with it. */
export async function removeDevice(edit: Edit, person: string, id: string): Promise<void> {
  await signOut(edit, person, id);
  await cancelLinks(edit, person);

  for (const passkey of await passkeysMadeOn(edit.sql, id)) {
    await removePasskey(edit, person, passkey.id);
  }
}

export async function removePasskey(edit: Edit, person: string, id: string): Promise<void> {
  const passkey = await edit.sql
    .deleteFrom('passkeys')
    .where('person', '=', person)
    .where('id', '=', id)
    .returning('label')
    .executeTakeFirst();

  if (passkey === undefined) throw new ApiError(404, `${person} has no such passkey.`);
  await edit.report({ type: 'passkey-removed', person, id, label: passkey.label });
}

/** Takes away every way in which this person could sign in. */
export async function shutOut(edit: Edit, person: string): Promise<void> {
  const idsIn = (table: 'devices' | 'passkeys'): Promise<{ id: string }[]> =>
    edit.sql.selectFrom(table).select('id').where('person', '=', person).execute();

  for (const { id } of await idsIn('devices')) await signOut(edit, person, id);
  for (const { id } of await idsIn('passkeys')) await removePasskey(edit, person, id);
  await cancelLinks(edit, person);
}

export async function cancelLinks({ sql }: Edit, person: string): Promise<void> {
  await sql
    .deleteFrom('invitations')
    .where('person', '=', person)
    .where('used_at', 'is', null)
    .execute();
}

/** Every device that is signed in or, given the secrets in a browser's cookies, only its own. */
export async function listDevices(sql: Sql, secrets?: string[]): Promise<Device[]> {
  if (secrets?.length === 0) return [];

  const rows = await sql
    .selectFrom('devices')
    .leftJoin('people', 'people.name', 'devices.person')
    .select(['devices.id', 'devices.person', 'people.role'])
    .$if(secrets !== undefined, (select) => select.where('hash', 'in', secrets?.map(hashOf) ?? []))
    .execute();

  return rows.flatMap(({ id, person, role }) => {
    const held = person === OWNER ? 'admin' : role;
    return held ? [{ id, person, role: held }] : [];
  });
}

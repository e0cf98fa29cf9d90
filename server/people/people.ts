import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import {
  type AccessKey,
  type Belonging,
  OWNER,
  type PersonEntry,
  ROLES,
  type Role,
  VIEWER,
} from '../../src/model/people.ts';
import { ApiError } from '../apiError.ts';
import type { Sql } from '../db/database.ts';
import { readFact, writeFact } from '../db/facts.ts';
import type { Edit } from './changes.ts';
import { shutOut } from './devices.ts';
import { looksLike, nameSchema } from './names.ts';

export const roleSchema = v.picklist(ROLES, 'Expected viewer, approver or admin');

export const newPersonSchema = v.object({ name: nameSchema, role: roleSchema });

interface Named {
  name: string;
  role: Role;
}

/** Each request lists who may approve it, so the team has a bound. */
const MAX_PEOPLE = 1000;

const THE_OWNER: Named = { name: OWNER, role: 'admin' };

export async function addPerson({ sql, report }: Edit, { name, role }: Named): Promise<void> {
  const others = await namedPeople(sql);
  const reserved = [OWNER, VIEWER].find((each) => looksLike(each, name));
  const namesake = others.find((other) => looksLike(other.name, name))?.name;

  if (reserved) throw new ApiError(409, `The name ${reserved} is reserved. Choose another.`);

  if (namesake === name) {
    throw new ApiError(409, `${name} has already been added. Make them a new link instead.`);
  }

  if (namesake) {
    throw new ApiError(409, `${name} could be mistaken for ${namesake}. Choose another name.`);
  }

  if (others.length >= MAX_PEOPLE) {
    throw new ApiError(409, `A console can have up to ${MAX_PEOPLE} people.`);
  }

  await sql
    .insertInto('people')
    .values({ name, id: randomUUID(), role, created_at: Date.now() })
    .execute();

  await report({ type: 'person-added', person: name, role });
}

export async function changeRole(edit: Edit, typedName: string, role: Role): Promise<Named> {
  const { name, role: before } = await findNamed(edit.sql, typedName);
  if (role === before) return { name, role };

  await edit.sql.updateTable('people').set({ role }).where('name', '=', name).execute();
  if (before === 'admin') await requireAnAdmin(edit.sql, lastAdmin(name));

  await edit.report({ type: 'role-changed', person: name, role });
  return { name, role };
}

/** Returns the name as it was stored. */
export async function removePerson(edit: Edit, typedName: string): Promise<string> {
  const { name, role } = await findNamed(edit.sql, typedName);

  await edit.sql.deleteFrom('people').where('name', '=', name).execute();
  if (role === 'admin') await requireAnAdmin(edit.sql, lastAdmin(name));

  await shutOut(edit, name);
  await edit.report({ type: 'person-removed', person: name });

  return name;
}

export async function isKeyOn(sql: Sql, key: AccessKey): Promise<boolean> {
  return (await readFact(sql, `${key} key`)) !== 'off';
}

export async function switchKey(edit: Edit, key: AccessKey, isOn: boolean): Promise<void> {
  await writeFact(edit.sql, `${key} key`, isOn ? 'on' : 'off');

  if (key === 'full' && !isOn) {
    await requireAnAdmin(
      edit.sql,
      'The full key is the last admin. Add an admin, and switch it off once they have signed in.',
    );
    await shutOut(edit, OWNER);
  }

  await edit.report({ type: 'key-switched', key, isOn });
}

export function namedPeople(sql: Sql): Promise<(Named & { id: string })[]> {
  return sql.selectFrom('people').select(['name', 'id', 'role']).orderBy('name').execute();
}

/** The person with this name, in any case, or `owner`. */
export async function findPerson(sql: Sql, typedName: string): Promise<Named> {
  const folded = (name: string): string => name.normalize('NFC').trim().toLowerCase();
  const people = [THE_OWNER, ...(await namedPeople(sql))];
  const found = people.find(({ name }) => folded(name) === folded(typedName));

  if (found === undefined) throw new ApiError(404, `There is no person named ${typedName}.`);
  return { name: found.name, role: found.role };
}

/** These people, each with their devices, passkeys and unused link. */
export async function describePeople(sql: Sql, people: Named[]): Promise<PersonEntry[]> {
  async function belongings(table: 'devices' | 'passkeys'): Promise<(of: string) => Belonging[]> {
    const rows = await sql
      .selectFrom(table)
      .select(['id', 'person', 'label', 'created_at'])
      .orderBy('created_at')
      .execute();

    return (name) =>
      rows
        .filter(({ person }) => person === name)
        .map(({ id, label, created_at }) => ({ id, label, createdAt: isoTime(created_at) }));
  }

  const devicesOf = await belongings('devices');
  const passkeysOf = await belongings('passkeys');

  const links = await sql
    .selectFrom('invitations')
    .select(['person', 'expires_at'])
    .where('used_at', 'is', null)
    .where('expires_at', '>', Date.now())
    .execute();

  const invitedUntil = new Map(links.map((link) => [link.person, isoTime(link.expires_at)]));

  return people.map(({ name, role }) => ({
    name,
    role,
    devices: devicesOf(name),
    passkeys: passkeysOf(name),
    invitedUntil: invitedUntil.get(name) ?? null,
  }));
}

async function findNamed(sql: Sql, typedName: string): Promise<Named> {
  const person = await findPerson(sql, typedName);
  if (person.name !== OWNER) return person;

  throw new ApiError(
    409,
    'The owner is whoever holds the full access key, and is always an admin. Switch that key off instead.',
  );
}

/** Throws, and so undoes the change, if it has left no admin who can get in. */
async function requireAnAdmin(sql: Sql, message: string): Promise<void> {
  if (await isKeyOn(sql, 'full')) return;

  const admins = (await namedPeople(sql)).filter(({ role }) => role === 'admin');
  const entries = await describePeople(sql, admins);

  if (entries.some(({ devices, passkeys }) => devices.length + passkeys.length > 0)) return;
  throw new ApiError(409, message);
}

function lastAdmin(name: string): string {
  return `${name} is the last admin. First make someone who has signed in an admin.`;
}

function isoTime(at: number): string {
  return new Date(at).toISOString();
}

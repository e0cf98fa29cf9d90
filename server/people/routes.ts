import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as v from 'valibot';
import { ACCESS_KEYS, OWNER, VIEWER } from '../../src/model/people.ts';
import { asPerson, type Person } from '../access/caller.ts';
import { cookieFor } from '../access/cookies.ts';
import { ApiError } from '../apiError.ts';
import { parseBody, parseInput } from '../parseInput.ts';
import { confirm, confirmUnlessInvited } from '../passkeys/confirm.ts';
import { addPasskeyRoutes, type PasskeyRouteDeps } from '../passkeys/routes.ts';
import type { Edit } from './changes.ts';
import { passkeysMadeOn, removeDevice, removePasskey, signOut } from './devices.ts';
import { accept, DEVICE_LINK_MS, INVITATION_MS, invite, inviteeOf } from './invitations.ts';
import {
  addPerson,
  changeRole,
  describePeople,
  isKeyOn,
  namedPeople,
  newPersonSchema,
  removePerson,
  roleSchema,
  switchKey,
} from './people.ts';
import { deviceLabel, limitFailures, setDeviceCookie } from './signIn.ts';

export interface PeopleRouteDeps extends PasskeyRouteDeps {
  consoleUrl(): string;
}

type ByName = { Params: { name: string } };
type ByNameAndId = { Params: { name: string; id: string } };

const linkSchema = v.object({ secret: v.string() });
const keySchema = v.object({ key: v.picklist(ACCESS_KEYS) });

/** The routes by which admins manage people, and by which people manage their own devices. */
export function addPeopleRoutes(app: FastifyInstance, deps: PeopleRouteDeps): void {
  addAdminRoutes(app, deps);
  addOwnRoutes(app, deps);
  addJoinRoutes(app, deps);
  addPasskeyRoutes(app, deps);
}

function addAdminRoutes(app: FastifyInstance, deps: PeopleRouteDeps): void {
  const { policy, peopleChanges, consoleUrl } = deps;
  const { base } = policy;
  const { sql } = peopleChanges.database;

  const asAdmin = <Result>(
    request: FastifyRequest,
    work: (edit: Edit) => Promise<Result>,
  ): Promise<Result> =>
    peopleChanges.edit(asPerson(request.caller, 'admin').name, async (edit) => {
      await confirm(edit.sql, deps.store.deps.secret, request);
      return work(edit);
    });

  app.get(`${base}v1/people`, async ({ caller }) => {
    asPerson(caller, 'admin');

    return {
      items: await describePeople(sql, await namedPeople(sql)),
      keys: { full: await isKeyOn(sql, 'full'), 'read-only': await isKeyOn(sql, 'read-only') },
    };
  });

  app.post(`${base}v1/people`, async (request, reply) => {
    const invitation = await asAdmin(request, async (edit) => {
      const person = parseBody(newPersonSchema, request.body);

      await addPerson(edit, person);
      return invite(edit, person.name, { consoleUrl: consoleUrl(), lastsMs: INVITATION_MS });
    });

    return reply.code(201).send(invitation);
  });

  app.post<ByName>(`${base}v1/people/:name/links`, (request) =>
    asAdmin(request, (edit) => {
      const { name } = request.params;

      // Or an admin could keep a way in that outlasts their own removal.
      if (name.trim().toLowerCase() === OWNER) {
        throw new ApiError(403, 'Only swarmdeck open makes a link for the owner.');
      }
      return invite(edit, name, { consoleUrl: consoleUrl(), lastsMs: INVITATION_MS });
    }),
  );

  app.put<ByName>(`${base}v1/people/:name/role`, (request) =>
    asAdmin(request, (edit) => {
      const { role } = parseBody(v.object({ role: roleSchema }), request.body);
      return changeRole(edit, request.params.name, role);
    }),
  );

  app.delete<ByName>(`${base}v1/people/:name`, (request) =>
    asAdmin(request, async (edit) => ({
      name: await removePerson(edit, request.params.name),
      removed: true,
    })),
  );

  app.put(`${base}v1/access-keys/:key`, (request) =>
    asAdmin(request, async (edit) => {
      const { key } = parseInput(keySchema, request.params);
      const { on } = parseBody(v.object({ on: v.boolean() }), request.body);

      await switchKey(edit, key, on);
      return { key, on };
    }),
  );
}

function addOwnRoutes(app: FastifyInstance, deps: PeopleRouteDeps): void {
  const { policy, peopleChanges, consoleUrl } = deps;
  const { base } = policy;
  const { secret } = deps.store.deps;

  app.get(`${base}v1/me`, async ({ caller }) => {
    const person = asPerson(caller);
    const [entry] = await describePeople(peopleChanges.database.sql, [person]);

    return { ...entry, deviceId: person.deviceId ?? null };
  });

  app.post(`${base}v1/me/links`, (request) => {
    const { name } = withAccount(asPerson(request.caller));
    const link = { consoleUrl: consoleUrl(), lastsMs: DEVICE_LINK_MS };

    return peopleChanges.edit(name, async (edit) => {
      await confirm(edit.sql, secret, request);
      return invite(edit, name, link);
    });
  });

  app.delete(`${base}v1/me/session`, async ({ caller, raw }, reply) => {
    const { name, deviceId } = asPerson(caller);
    if (deviceId) await peopleChanges.edit(name, (edit) => signOut(edit, name, deviceId));

    const cookie = deviceId ? policy.sessions.cookieName : policy.sessions.keyCookieName(raw);
    return reply.header('set-cookie', cookieFor(cookie, null, policy)).send({ signedOut: true });
  });

  for (const [kind, remove] of Object.entries({ devices: removeDevice, passkeys: removePasskey })) {
    app.delete<ByNameAndId>(`${base}v1/people/:name/${kind}/:id`, async (request) => {
      const { name, id } = request.params;
      const isOwn = request.caller.name === name;
      const by = withAccount(asPerson(request.caller, isOwn ? 'viewer' : 'admin'));

      await peopleChanges.edit(by.name, async (edit) => {
        if (kind === 'passkeys' || (await passkeysMadeOn(edit.sql, id)).length > 0) {
          await (isOwn ? confirmUnlessInvited : confirm)(edit.sql, secret, request);
        }

        await remove(edit, name, id);
      });

      return { id, removed: true };
    });
  }
}

/** Opening a link spends nothing, since chat programs and mail scanners open links too. */
function addJoinRoutes(app: FastifyInstance, { policy, peopleChanges }: PeopleRouteDeps): void {
  const { sql } = peopleChanges.database;
  const options = { config: { forStrangers: true } };
  const limited = limitFailures(app);

  app.post(
    `${policy.base}v1/invitation`,
    options,
    limited(async ({ body }) => inviteeOf(sql, parseBody(linkSchema, body).secret)),
  );

  app.post(
    `${policy.base}v1/invitation/acceptance`,
    options,
    limited(async (request, reply) => {
      const { secret } = parseBody(linkSchema, request.body);
      const person = await inviteeOf(sql, secret);

      const device = await peopleChanges.edit(person.name, (edit) =>
        accept(edit, secret, deviceLabel(request)),
      );

      setDeviceCookie(reply, device, policy);
      return person;
    }),
  );
}

function withAccount(person: Person): Person {
  if (person.name !== VIEWER) return person;
  throw new ApiError(403, 'The read-only key has no devices. Ask an admin for an invitation.');
}

import type { FastifyInstance, FastifyRequest } from 'fastify';
import { assertionSchema, clientDataOf } from '../../src/protocol/assertion.ts';
import { asPerson } from '../access/caller.ts';
import type { AccessPolicy } from '../access/policy.ts';
import { ApiError } from '../apiError.ts';
import type { RequestStore } from '../decisions/store.ts';
import { parseBody } from '../parseInput.ts';
import type { PeopleChanges } from '../people/changes.ts';
import { addDevice, endInvitation } from '../people/devices.ts';
import { namedPeople } from '../people/people.ts';
import { deviceLabel, limitFailures, setDeviceCookie } from '../people/signIn.ts';
import { newChallenge, spendChallenge } from './challenges.ts';
import { confirmationChallenge, confirmUnlessInvited, originOf } from './confirm.ts';
import {
  ALGORITHMS,
  addPasskey,
  checkAssertion,
  findPasskey,
  listPasskeys,
  registrationSchema,
  verifyRegistration,
} from './passkeys.ts';

export interface PasskeyRouteDeps {
  policy: AccessPolicy;
  peopleChanges: PeopleChanges;
  store: RequestStore;
}

const SIGN_IN = 'sign-in';

/** The routes for making a passkey, and for signing in with one. */
export function addPasskeyRoutes(app: FastifyInstance, deps: PasskeyRouteDeps): void {
  const { policy, peopleChanges } = deps;
  const { database, secret } = deps.store.deps;
  const { base } = policy;
  const forStrangers = { config: { forStrangers: true } };

  async function accountOf({
    caller,
  }: FastifyRequest): Promise<{ name: string; id: string; device: string }> {
    const { name, deviceId } = asPerson(caller);
    const person = (await namedPeople(database.sql)).find((each) => each.name === name);

    if (person && deviceId) return { name, id: person.id, device: deviceId };
    throw new ApiError(403, 'A shared key cannot have a passkey. Invite yourself by name.');
  }

  app.post(`${base}v1/me/passkey-challenge`, async (request) => {
    await accountOf(request);
    return { challenge: confirmationChallenge(secret, request) };
  });

  app.post(`${base}v1/me/passkey-options`, async (request) => {
    const { name, id, device } = await accountOf(request);
    const { hostname } = originOf(request);
    const held = await listPasskeys(database.sql, name);

    // A passkey is taken only with this challenge, so the browser makes none that would be refused.
    await database.write(({ sql }) => confirmUnlessInvited(sql, secret, request));

    return {
      challenge: newChallenge(secret, device),
      rp: { id: hostname, name: 'Swarmdeck' },
      user: { id: Buffer.from(id).toString('base64url'), name, displayName: name },
      pubKeyCredParams: ALGORITHMS.map((alg) => ({ type: 'public-key', alg })),
      excludeCredentials: held.map((passkey) => ({ type: 'public-key', id: passkey.id })),
    };
  });

  app.post(`${base}v1/me/passkeys`, async (request, reply) => {
    const { name, device } = await accountOf(request);
    const registration = parseBody(registrationSchema, request.body);
    const challenge = clientDataOf(registration)?.challenge ?? '';
    const made = await verifyRegistration(registration, { challenge, origin: originOf(request) });

    await peopleChanges.edit(name, async (edit) => {
      await spendChallenge(edit.sql, secret, { challenge, purpose: device });
      await addPasskey(edit, { ...made, person: name }, { device, label: deviceLabel(request) });
      await endInvitation(edit.sql, device);
    });

    return reply.code(201).send({ id: made.id });
  });

  app.post(`${base}v1/sign-in/challenge`, forStrangers, async () => ({
    challenge: newChallenge(secret, SIGN_IN),
  }));

  app.post(
    `${base}v1/sign-in`,
    forStrangers,
    limitFailures(app)(async (request, reply) => {
      const assertion = parseBody(assertionSchema, request.body);
      const challenge = clientDataOf(assertion)?.challenge ?? '';
      const expected = { challenge, origin: originOf(request).origin };

      const { person: name } = await findPasskey(database.sql, assertion.id);

      const device = await peopleChanges.edit(name, async (edit) => {
        await spendChallenge(edit.sql, secret, { challenge, purpose: SIGN_IN });
        await checkAssertion(edit.sql, assertion, expected);

        return addDevice(edit, name, deviceLabel(request));
      });

      setDeviceCookie(reply, device, policy);
      return { name };
    }),
  );
}

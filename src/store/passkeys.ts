import { startAuthentication, startRegistration } from '@simplewebauthn/browser';
import * as v from 'valibot';
import {
  accountSchema,
  CONFIRMATION_HEADER,
  NEEDS_PASSKEY,
  whyNoPasskeysAt,
} from '../model/people.ts';
import { type Assertion, approvalChallenge } from '../protocol/assertion.ts';
import { callServer } from './server.ts';

const publicKey = v.literal('public-key');

const optionsSchema = v.object({
  challenge: v.string(),
  rp: v.object({ id: v.string(), name: v.string() }),
  user: v.object({ id: v.string(), name: v.string(), displayName: v.string() }),
  pubKeyCredParams: v.array(v.object({ type: publicKey, alg: v.number() })),
  excludeCredentials: v.array(v.object({ type: publicKey, id: v.string() })),
});

const challengeSchema = v.object({ challenge: v.string() });

const LOST_PASSKEY = 'If you have lost yours, ask an admin for a new link.';

const FAILURES: Record<string, string> = {
  NotAllowedError: 'The passkey was cancelled, or this device has none for this console.',
  InvalidStateError: 'This device already has a passkey of yours.',
};

/** As `callServer`, for a change that the server may ask the person's passkey to confirm. */
export const callConfirmed: typeof callServer = async (schema, method, route, body) => {
  try {
    return await callServer(schema, method, route, body);
  } catch (error) {
    if (!(error instanceof Error) || error.cause !== NEEDS_PASSKEY) throw error;
  }

  const { challenge } = await callServer(challengeSchema, 'POST', 'v1/me/passkey-challenge');

  const assertion = await signAsMe(challenge).catch((error: Error) => {
    throw new Error(`This takes a passkey that you already have. ${error.message} ${LOST_PASSKEY}`);
  });

  return callServer(schema, method, route, body, {
    [CONFIRMATION_HEADER]: JSON.stringify(assertion),
  });
};

export async function createPasskey(): Promise<void> {
  const options = await callConfirmed(optionsSchema, 'POST', 'v1/me/passkey-options');
  const authenticatorSelection = { residentKey: 'required', userVerification: 'required' } as const;

  const { id, response } = await startRegistration({
    optionsJSON: { ...options, authenticatorSelection },
  }).catch(explain);

  const { clientDataJSON, attestationObject } = response;
  await callServer(v.unknown(), 'POST', 'v1/me/passkeys', {
    id,
    clientDataJSON,
    attestationObject,
  });
}

export async function signInWithPasskey(): Promise<void> {
  const { challenge } = await callServer(challengeSchema, 'POST', 'v1/sign-in/challenge');

  await callServer(v.unknown(), 'POST', 'v1/sign-in', await sign(challenge, []));
}

export function signApproval(request: { id: string; digest: string }): Promise<Assertion> {
  return signAsMe(approvalChallenge(request));
}

async function signAsMe(challenge: string): Promise<Assertion> {
  const flaw = whyNoPasskeysAt(new URL(location.href));
  if (flaw !== null) throw new Error(flaw);

  const { passkeys } = await callServer(accountSchema, 'GET', 'v1/me');
  if (passkeys.length === 0) throw new Error('You have no passkey yet. Add one in Settings.');

  return sign(challenge, passkeys);
}

/** With no passkeys named, the browser offers all that it has for this host. */
async function sign(challenge: string, passkeys: { id: string }[]): Promise<Assertion> {
  const allowCredentials = passkeys.map(({ id }) => ({ id, type: 'public-key' as const }));

  const { id, response } = await startAuthentication({
    optionsJSON: { challenge, allowCredentials, userVerification: 'required' },
  }).catch(explain);

  const { authenticatorData, clientDataJSON, signature } = response;
  return { id, authenticatorData, clientDataJSON, signature };
}

function explain(error: Error): never {
  throw new Error(FAILURES[error.name] ?? error.message);
}

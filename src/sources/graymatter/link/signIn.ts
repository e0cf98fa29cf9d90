import { failure } from '../../../model/action.ts';
import type { Identity } from '../../../model/link.ts';
import type { Credential, Network, SignInOutcome } from '../../../model/source.ts';
import { type Fields, fields, list, parseJson, text } from '../../../protocol/json.ts';
import type { Ending } from '../../../protocol/stompClient.ts';
import { isBroker } from './context.ts';
import { diagnoseEnding } from './diagnoses.ts';
import { Rest } from './rest.ts';
import { openSession, socketUrls } from './session.ts';

export function signIn(
  network: Network,
  username: string,
  password: string,
): Promise<SignInOutcome> {
  const signInTo = isBroker(network) ? signInToBroker : signInToServer;
  return signInTo(network, username.trim(), password);
}

async function signInToServer(
  network: Network,
  username: string,
  password: string,
): Promise<SignInOutcome> {
  const reply = await new Rest(network, null).post('v1/auth/login', { username, password });
  if (!reply.ok) return failure(`${reply.reason}.`);

  const credential = credentialIn(fields(reply.body), reply.headers, username);
  return credential
    ? { ok: true, credential }
    : failure('The server accepted the sign-in, but gave no token.');
}

/** Reads the reply to a sign-in that was accepted. */
export function credentialIn(
  body: Fields,
  headers: Headers,
  typedName: string,
): Credential | undefined {
  const token = tokenIn(body, headers);
  return token === undefined
    ? undefined
    : { secret: token, identity: identityIn(body, token, typedName) };
}

/** Versions of the server have put the token in each of these places. */
function tokenIn(body: Fields, headers: Headers): string | undefined {
  const data = fields(body.data);

  const token = [
    body.token,
    body.VALKYR_AUTH,
    body.jwt,
    body.jwtSession,
    body.session,
    data.VALKYR_AUTH,
    data.jwtSession,
    headers.get('authorization'),
    headers.get('valkyr_auth'),
  ].find((candidate) => text(candidate) !== undefined);

  return text(token)?.replace(/^Bearer /i, '');
}

function identityIn(body: Fields, token: string, typedName: string): Identity {
  const principal = fields(body.authenticatedPrincipal ?? body.user);
  const claims = claimsOf(token);
  const username = text(body.username ?? principal.username) ?? typedName;

  return {
    username,
    displayName: text(principal.displayName) ?? username,
    principalId: text(principal.id ?? claims.principalId) ?? null,
    roles: [...new Set([body, principal, claims].flatMap(rolesIn))],
  };
}

/** A role is a word, or an object as Spring and the server's generated models write one. */
function rolesIn({ roles, authorities, roleList, authorityList }: Fields): string[] {
  return [roles, authorities, roleList, authorityList]
    .flatMap((granted) => (typeof granted === 'string' ? granted.split(/[ ,]+/) : list(granted)))
    .flatMap((role) => {
      const { authority, roleName, name } = fields(role);
      return text(authority ?? roleName ?? name ?? role) ?? [];
    });
}

/** Who a token says that it is for. Only the bus can say whether it is genuine. */
export function identityInToken(token: string): Identity | null {
  const { sub, username } = claimsOf(token);
  const name = text(username ?? sub);

  return name === undefined ? null : identityIn({}, token, name);
}

function claimsOf(token: string): Fields {
  const [, claims = ''] = token.split('.');

  try {
    return fields(parseJson(atob(claims.replaceAll('-', '+').replaceAll('_', '/'))));
  } catch {
    return {};
  }
}

/** A broker has no sign-in route: it accepts or refuses a CONNECT. It grants no roles. */
async function signInToBroker(
  network: Network,
  username: string,
  passcode: string,
): Promise<SignInOutcome> {
  const identity = { username, displayName: username, principalId: null, roles: [] };
  const credential = { identity, secret: passcode };
  let reason = '';

  for (const url of socketUrls(network)) {
    const ending = await tryConnecting(network, url, credential);

    if (ending === null) return { ok: true, credential };
    if (ending.how === 'refused') return failure(`The broker refused the sign-in: ${ending.said}`);

    reason = diagnoseEnding(ending, url, true).cause;
  }

  return failure(reason);
}

function tryConnecting(network: Network, url: URL, credential: Credential): Promise<Ending | null> {
  return new Promise((resolve) => {
    const session = openSession({ ...network, credential }, url, {
      connected: () => {
        session.close();
        resolve(null);
      },
      ended: resolve,
      message: () => {},
    });
  });
}

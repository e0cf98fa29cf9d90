import { createHmac } from 'node:crypto';

export interface Account {
  id: string;
  username: string;
  password: string;
  roles: string[];
}

export const RELEASE_OWNER: Account = {
  id: '7c1d52e0-4b6a-4f0e-9a35-0c8e6f1b2d90',
  username: 'release-owner',
  password: 'make-it-so',
  roles: ['ROLE_USER', 'ROLE_ADMIN'],
};

/** May read and use the bus, but is refused every REST write. */
export const VIEWER: Account = {
  id: '2f9b7a14-83c5-4d27-b6e1-5a40d9c3e871',
  username: 'viewer',
  password: 'on-screen',
  roles: ['ROLE_USER'],
};

const ACCOUNTS = [RELEASE_OWNER, VIEWER];

export function accountWith(username?: string, password?: string): Account | undefined {
  return ACCOUNTS.find((account) => account.username === username && account.password === password);
}

function base64url(value: object): string {
  return Buffer.from(JSON.stringify(value)).toString('base64url');
}

/** Tokens hold no state, so a page that is signed in stays so when the demo is started again. */
export class Tokens {
  #generation = 0;

  issue(account: Account): string {
    const header = base64url({ alg: 'HS256', typ: 'JWT' });
    const claims = base64url({ sub: account.username, roles: account.roles });
    const signature = createHmac('sha256', `stand-in ${this.#generation}`)
      .update(`${header}.${claims}`)
      .digest('base64url');

    return `${header}.${claims}.${signature}`;
  }

  /** Takes a bare token or an `Authorization` header. */
  holderOf(credential: string): Account | undefined {
    const token = credential.replace(/^Bearer /i, '');
    return ACCOUNTS.find((account) => this.issue(account) === token);
  }

  revokeAll(): void {
    this.#generation += 1;
  }
}

import * as v from 'valibot';
import type { Identity } from '../../../src/model/link.ts';
import { identitySchema } from '../../../src/model/link.ts';
import type { Credential } from '../../../src/model/source.ts';
import { keyedDigestOf } from '../../../src/protocol/digest.ts';
import { backendOf, type StoreDeps } from '../../decisions/scope.ts';

const KEPT_MS = 90 * 86_400_000;

const storedSchema = v.pipe(v.string(), v.parseJson(), identitySchema);

/**
 * Whom ValkyrAI gave each token to, as the sign-in that passed through us said. A token need not name
 * its holder or their roles. Only a keyed hash of it is kept.
 */
export class Identities {
  readonly #deps: StoreDeps;

  constructor(deps: StoreDeps) {
    this.#deps = deps;
  }

  async remember({ secret: token, identity }: Credential): Promise<void> {
    const row = { hash: this.#hashOf(token), at: Date.now(), identity: JSON.stringify(identity) };

    await this.#deps.database.write(async ({ sql }) => {
      await sql
        .deleteFrom('bus_identities')
        .where((is) => is.or([is('hash', '=', row.hash), is('at', '<', row.at - KEPT_MS)]))
        .execute();

      await sql.insertInto('bus_identities').values(row).execute();
    });
  }

  async holderOf(token: string): Promise<Identity | undefined> {
    const row = await this.#deps.database.sql
      .selectFrom('bus_identities')
      .select('identity')
      .where('hash', '=', this.#hashOf(token))
      .executeTakeFirst();

    return row && v.parse(storedSchema, row.identity);
  }

  #hashOf(token: string): string {
    return keyedDigestOf([backendOf('graymatter', this.#deps), token], this.#deps.secret.hashKey);
  }
}

import { expect, vi } from 'vitest';
import { castVote } from '../../src/decisions/ruling.ts';
import { readRecord } from '../decisions/rows.ts';
import { openTestDatabase } from './database.ts';
import { serveScratchPage } from './scratch.ts';

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });

/** A server, and what a person can do with its requests. `headers` go with every call. */
export async function startConsole(settings, headers = {}) {
  const server = await serveScratchPage(settings);

  async function call(route, body = undefined, own = headers) {
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(server.at(route), {
      ...post,
      headers: { ...own, connection: 'close' },
    });

    return { status: response.status, body: await response.json() };
  }

  const records = async () => (await call('v1/requests')).body.items.map(({ record }) => record);

  return {
    ...server,
    call,
    records,

    vote: ({ id, revision }, ballot, own = headers) =>
      call(`v1/requests/${encodeURIComponent(id)}/votes`, { revision, ...ballot }, own),

    /** Waits for a record with these fields. */
    sees: (id, fields = {}) =>
      until(async () => {
        const record = (await records()).find((each) => each.id === String(id));

        expect(record).toMatchObject({ id: String(id), ...fields });
        return record;
      }),

    /** Leaves the database as a server does that is killed between storing a vote and sending it. */
    async storeVoteOnly(id, at) {
      const database = await openTestDatabase(server.dataDir);
      const row = database.sql.selectFrom('requests').select('record').where('id', '=', id);
      const vote = {
        id: 'v1',
        by: 'admin',
        at,
        choice: 'approve',
        reason: '',
        picks: [],
        proof: null,
      };
      const voted = castVote(readRecord(await row.executeTakeFirstOrThrow()), vote, undefined);

      await database.sql
        .updateTable('requests')
        .set({ record: JSON.stringify(voted) })
        .where('id', '=', id)
        .execute();
      await database.close();
    },
  };
}

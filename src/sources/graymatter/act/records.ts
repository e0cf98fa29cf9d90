import { failure, type Outcome } from '../../../model/action.ts';
import { fields } from '../../../protocol/json.ts';
import { standingOf } from '../agents/agentRow.ts';
import { identifier } from '../decode/envelope.ts';
import { isBroker } from '../link/context.ts';
import type { BusLink } from '../link/link.ts';
import { isUncertain } from '../link/rest.ts';

/** Creates directory records. The server lets names repeat, so nothing here is tried twice. */
export class Records {
  readonly #link: BusLink;
  readonly #creating = new Set<string>();

  constructor(link: BusLink) {
    this.#link = link;
  }

  async create(key: string): Promise<Outcome> {
    if (isBroker(this.#link.context)) return failure('A plain broker has no directory.');
    if (this.#creating.has(key)) return failure('Its record is being created already.');

    this.#creating.add(key);
    return this.#create(key).finally(() => this.#creating.delete(key));
  }

  async #create(key: string): Promise<Outcome> {
    const { context, rest, directory } = this.#link;
    const { reducer } = context;

    await directory.run();

    if (reducer.directory.state !== 'complete') {
      return failure(
        'The directory could not be read in full, so it may hold this record already.',
      );
    }

    const existing = standingOf(reducer, key).record ?? reducer.directory.named(key)[0];
    if (existing !== undefined) return failure(`A record for it exists already: ${existing.id}.`);

    const reply = await rest.post('v1/Agent', { name: key });
    await directory.run();

    if (!reply.ok && !isUncertain(reply)) return failure(`${reply.reason}.`);

    // If the reply was lost, the directory still shows whether the record was made.
    const id = identifier(fields(reply.ok && reply.body).id) ?? reducer.directory.named(key)[0]?.id;
    if (id !== undefined) return { ok: true, id };

    return failure(reply.ok ? 'The server gave no id for the record.' : `${reply.reason}.`);
  }
}

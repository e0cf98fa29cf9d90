import { REQUEST_CHANGED } from '../../../src/decisions/answering.ts';
import { isOpen, type RequestRecord } from '../../../src/decisions/record.ts';
import { withDelivery } from '../../../src/decisions/ruling.ts';
import type { DeliveryState } from '../../../src/model/decision.ts';
import { stateOf } from '../../../src/sources/graymatter/decisions/approvalDecision.ts';
import { isNotOffered, isUncertain } from '../../../src/sources/graymatter/link/rest.ts';
import { identityInToken } from '../../../src/sources/graymatter/link/signIn.ts';
import type { Person } from '../../access/caller.ts';
import { Identities } from '../../bus/outside/identities.ts';
import type { Reader, RequestBackend, Voter, Words } from '../../decisions/backend.ts';
import type { RequestStore } from '../../decisions/store.ts';
import type { RequestTransaction } from '../../decisions/transaction.ts';
import { ApprovalClient, type ValkyraiSettings } from './client.ts';
import { actionOf, envelopeIn, recordApproval, withEnvelope } from './record.ts';

type Progress = [state: DeliveryState, detail?: string];

const NO_REJECTING =
  'This server offers no way to reject an approval. Leave it unapproved, or reject it there.';

/** Votes on ValkyrAI's approvals. Every call goes under the person's own sign-in. */
export class ValkyraiBackend implements RequestBackend {
  readonly voter: RequestBackend['voter'];
  readonly #store: RequestStore;
  readonly #settings: ValkyraiSettings;

  constructor(store: RequestStore, settings: ValkyraiSettings, voter: RequestBackend['voter']) {
    this.voter = voter;
    this.#store = store;
    this.#settings = settings;
  }

  clientOf(person: Person): ApprovalClient {
    return new ApprovalClient(this.#settings, tokenOf(person));
  }

  /** A person sees an approval only if ValkyrAI shows it to them now. */
  async reader(person: Person): Promise<Reader> {
    const client = this.clientOf(person);
    let isShutOut = false;

    const reader: Reader = {
      withheld: null,

      mayRead: async (record) => {
        if (isShutOut) return false;

        const reading = await client.read(record.thread);

        // A server with no sign-in of its own learns how an approval ended only in this way.
        if (reading.ok && isOpen(record) && stateOf(reading.approval) !== 'pending') {
          await recordApproval(this.#store, client, reading);
        }

        if (reading.ok) await this.#noteAsker(record, reading.approval.requestedBy, person);

        if (!reading.ok && reading.status !== 404) {
          reader.withheld = `ValkyrAI did not show its approvals to your sign-in: ${reading.reason}.`;
          isShutOut = reading.status === 401 || isUncertain(reading);
        }

        return reading.ok;
      },
    };

    return reader;
  }

  async refresh(id: string, person: Person): Promise<void> {
    const client = this.clientOf(person);
    const reading = await client.read((await this.#store.get(id))?.thread ?? id);

    if (reading.ok) await recordApproval(this.#store, client, reading);
  }

  async store(requests: RequestTransaction, record: RequestRecord, voter: Voter): Promise<void> {
    await requests.save(
      withEnvelope(record, { voterId: voter.identity?.principalId ?? undefined }),
    );
  }

  async deliver(record: RequestRecord, voter: Voter, words?: Words): Promise<void> {
    const [state, detail] = await this.#send(record, this.clientOf(voter.person));

    // When it is sent again, the first try may yet have arrived.
    const isInDoubt = words === undefined && state !== 'sent';

    await this.#store.update(record.id, (current) =>
      current.ruling ? current : withDelivery(current, isInDoubt ? 'unconfirmed' : state, detail),
    );

    await this.refresh(record.id, voter.person);
  }

  /**
   * ValkyrAI gives only the asker's id, and policies list names. The name is learnt when that person
   * reads the request, which every vote does first.
   */
  async #noteAsker(
    record: RequestRecord,
    askerId: string | undefined,
    person: Person,
  ): Promise<void> {
    const token = tokenOf(person);
    if (!isOpen(record) || record.owner !== null || !askerId || !token) return;

    const holder = await new Identities(this.#store.deps).holderOf(token);
    const { principalId, username = null } = holder ?? identityInToken(token) ?? {};

    if (principalId === askerId) {
      await this.#store.update(record.id, (current) => ({ ...current, owner: username }));
    }
  }

  async #send(record: RequestRecord, client: ApprovalClient): Promise<Progress> {
    const vote = record.votes.at(-1);
    const reading = await client.read(record.thread);
    if (!reading.ok) return ['refused', `Nothing was sent. ${reading.reason}.`];

    const { approval } = reading;

    if (!vote || actionOf(approval, this.#store.deps) !== envelopeIn(record).action) {
      return ['refused', REQUEST_CHANGED];
    }

    // The comment is the masked one, since ValkyrAI keeps it.
    const reply = await client.answer(approval, vote.choice === 'approve', vote.reason);

    if (reply.ok) return ['sent'];
    if (isUncertain(reply)) return ['unconfirmed', `${reply.reason}.`];
    if (vote.choice === 'deny' && isNotOffered(reply)) return ['refused', NO_REJECTING];

    const after = await client.read(record.thread);
    const isLate = after.ok && stateOf(after.approval) !== 'pending';

    return [isLate ? 'superseded' : 'refused', `${reply.reason}.`];
  }
}

function tokenOf({ busAuthorization = '' }: Person): string | undefined {
  return /^bearer +(\S+)/i.exec(busAuthorization.trim())?.[1];
}

import { fields, text, unpacked, word } from '../../../protocol/json.ts';
import type { BusLink } from '../link/link.ts';
import { isNotOffered } from '../link/rest.ts';

const FIRST_POLL_MS = 500;
const SLOWEST_POLL_MS = 15_000;

/** A command that has run for longer than this is left to the bus to report. */
const FOLLOW_FOR_MS = 60 * 60_000;

/**
 * The server's statuses that tell of the agent, as the replies that they stand for. Others, such as
 * `accepted`, mean only that the server has the command.
 */
const REPLIES = new Map<string, { type: 'ACK' | 'NACK'; status: string; final: boolean }>([
  ['ok', { type: 'ACK', status: 'ok', final: false }],
  ['received', { type: 'ACK', status: 'received', final: false }],
  ['pilot_received', { type: 'ACK', status: 'pilot_received', final: true }],
  ['started', { type: 'ACK', status: 'started', final: false }],
  ['progress', { type: 'ACK', status: 'started', final: false }],
  ['succeeded', { type: 'ACK', status: 'completed', final: true }],
  ['blocked', { type: 'ACK', status: 'blocked', final: true }],
  ['escalated', { type: 'ACK', status: 'blocked', final: true }],
  ['cancelled', { type: 'ACK', status: 'cancelled', final: true }],
  ['failed', { type: 'NACK', status: 'failed', final: true }],
  ['outcome_uncertain', { type: 'NACK', status: 'outcome_uncertain', final: true }],
  ['rejected', { type: 'NACK', status: 'rejected', final: true }],
]);

/** Polls each command's status, because the server may not publish an agent's replies. */
export class CommandFollower {
  readonly #link: BusLink;
  readonly #timers = new Set<ReturnType<typeof setTimeout>>();

  constructor(link: BusLink) {
    this.#link = link;
  }

  follow(commandId: string, waitedMs = 0): void {
    if (this.#link.rest.closed || waitedMs > FOLLOW_FOR_MS) return;

    const delayMs = Math.min(Math.max(FIRST_POLL_MS, waitedMs / 4), SLOWEST_POLL_MS);

    const timer = setTimeout(async () => {
      this.#timers.delete(timer);
      if (await this.#isUnfinished(commandId)) this.follow(commandId, waitedMs + delayMs);
    }, delayMs);

    this.#timers.add(timer);
  }

  close(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  async #isUnfinished(commandId: string): Promise<boolean> {
    const path = `v1/swarm-ops/commands/${encodeURIComponent(commandId)}/status`;
    const reply = await this.#link.rest.get(path);
    if (!reply.ok) return !isNotOffered(reply);

    const body = fields(reply.body);
    const meaning = REPLIES.get(word(body.status) ?? '');
    if (meaning === undefined) return true;

    const result = fields(fields(unpacked(body.commandPayloadJson)).result);
    const outcome = fields(result.outcome);

    // This has the id of the agent's own reply, so whichever comes second is a duplicate.
    this.#link.ingest(
      JSON.stringify({
        type: meaning.type,
        status: meaning.status,
        commandId,
        reason: text(body.rejectionCode),
        result: {
          ...result,
          text: outcome.summary ?? result.text,
          evidenceRefs: outcome.evidenceRefs,
          sequence: undefined,
        },
      }),
    );

    return !meaning.final;
  }
}

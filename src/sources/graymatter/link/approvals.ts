import { stateOf } from '../decisions/approvalDecision.ts';
import { readApproval } from '../decode/approval.ts';
import type { Approval } from '../input.ts';
import { settingsOf } from './context.ts';
import { itemsOf, type RestDeps, unreadable } from './registry.ts';
import { type HttpFailure, isNotOffered } from './rest.ts';

const UNLISTED = 'This server cannot list its approvals, so only those opened by id are counted.';

export function approvalPath(id: string): string {
  return `v1/vaiworkflow/approvals/${encodeURIComponent(id)}`;
}

/** Keeps the server's own approvals current: those it lists, and those opened by id. */
export class ServerApprovals {
  readonly #deps: RestDeps;
  #listable = true;

  constructor(deps: RestDeps) {
    this.#deps = deps;
  }

  /** The server may have been upgraded while we were away. */
  retryListing(): void {
    this.#listable = true;
  }

  async poll(): Promise<void> {
    const { approvals } = this.#deps.context.reducer;
    const listed = this.#listable ? await this.#list() : [];
    const unsure = new Set(approvals.pendingApprovals().map(({ id }) => id));

    for (const approval of listed.filter((it) => stateOf(it) === 'pending')) {
      const held = approvals.approval(approval.id);
      const isCurrent = held?.ask !== undefined && held.actionDigest === approval.actionDigest;

      if (isCurrent && held.status !== 'gone') unsure.delete(approval.id);
      else unsure.add(approval.id);
    }

    for (const id of unsure) {
      const error = await this.read(id);
      const summary = listed.find((approval) => approval.id === id);

      // It still counts as waiting, though it cannot be answered unseen.
      if (error && summary && !this.#deps.rest.closed) this.#deps.context.emit(summary);
    }
  }

  /** Reads one approval in full. Returns why it could not. */
  async read(id: string): Promise<HttpFailure | null> {
    const { context, rest } = this.#deps;
    const reply = await rest.get(approvalPath(id));

    if (!reply.ok) {
      const held = context.reducer.approvals.approval(id);
      if (reply.status === 404 && held !== undefined) context.emit({ ...held, status: 'gone' });

      return reply;
    }

    const approval = readApproval(reply.body);
    if (approval === undefined) return unreadable('an approval');

    context.emit(approval);
    return null;
  }

  async #list(): Promise<Approval[]> {
    const { context, rest, problems } = this.#deps;
    const reply = await rest.get(settingsOf(context).approvalListPath);
    if (rest.closed) return [];

    const items = reply.ok ? itemsOf(reply.body) : undefined;

    if (items !== undefined) {
      problems.blindSpot('approvals', null);
      return items.flatMap((item) => readApproval(item) ?? []);
    }

    const error = reply.ok ? unreadable('a list') : reply;
    const sentence = `The server’s approvals could not be listed: ${error.reason}.`;

    this.#listable = !isNotOffered(error);
    problems.blindSpot('approvals', this.#listable ? sentence : UNLISTED);

    return [];
  }
}

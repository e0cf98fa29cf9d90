import type { Config } from '../../../src/model/config.ts';
import type { BusConfig } from '../../../src/sources/graymatter/config.ts';
import { readApproval } from '../../../src/sources/graymatter/decode/approval.ts';
import { readRoster } from '../../../src/sources/graymatter/decode/snapshots.ts';
import type { Approval } from '../../../src/sources/graymatter/input.ts';
import { approvalPath } from '../../../src/sources/graymatter/link/approvals.ts';
import { itemsOf, unreadable } from '../../../src/sources/graymatter/link/registry.ts';
import { type HttpFailure, type Reply, Rest } from '../../../src/sources/graymatter/link/rest.ts';
import { urlBelow } from '../../address.ts';

/** An approval, and the unmasked reply that it came in. */
export interface Reading {
  ok: true;
  approval: Approval;
  body: unknown;
}

export interface ValkyraiSettings {
  url: string;
  config: Config;
  bus: BusConfig;
}

const NOBODY = { username: '', displayName: '', principalId: null, roles: [] };

/** ValkyrAI's approval routes, under one sign-in or none. */
export class ApprovalClient {
  readonly #rest: Rest;
  readonly #bus: BusConfig;

  constructor({ url, config, bus }: ValkyraiSettings, token: string | undefined) {
    const rest = urlBelow(url, '/').href;

    this.#bus = bus;
    this.#rest = new Rest(
      {
        config: { ...config, graymatter: { ...bus, rest } },
        baseUrl: rest,
        fetch: (address, init) => fetch(address, { ...init, redirect: 'manual' }),
      },
      token ? { identity: NOBODY, secret: token } : null,
    );
  }

  /** Empty where the server cannot list them. */
  async list(): Promise<Approval[]> {
    const reply = await this.#rest.get(this.#bus.approvalListPath);
    const items = reply.ok ? itemsOf(reply.body) : undefined;

    return items?.flatMap((item) => readApproval(item) ?? []) ?? [];
  }

  async read(id: string): Promise<Reading | HttpFailure> {
    // Such an id would name another route.
    if (/^\.{0,2}$/.test(id)) return { ok: false, status: 404, reason: 'No such approval' };

    const reply = await this.#rest.get(approvalPath(id));
    if (!reply.ok) return reply;

    const approval = readApproval(reply.body);
    return approval?.id === id
      ? { ok: true, approval, body: reply.body }
      : unreadable('an approval');
  }

  /** ValkyrAI refuses the answer if the action has changed since `approval` was read. */
  answer({ id, actionDigest }: Approval, approves: boolean, comment: string): Promise<Reply> {
    const verb = approves ? 'approve' : this.#bus.approvalRejectVerb;
    return this.#rest.post(`${approvalPath(id)}/${verb}`, { actionDigest, comment });
  }

  /** The agent of each live instance. An approval names an instance, and the guardrails name agents. */
  async agents(): Promise<Map<string, string | undefined>> {
    const listing = await this.#rest.get('v1/swarm-ops/agents');
    const reply = listing.ok ? listing : await this.#rest.get('v1/swarm/agents/snapshot');
    const sightings = (reply.ok && readRoster(reply.body)?.agents) || [];

    return new Map(sightings.map(({ party }) => [party.key, party.agentId]));
  }

  close(): void {
    this.#rest.close();
  }
}

import * as v from 'valibot';
import type { RequestCard } from '../model/decision.ts';
import { environmentsIn, isOpen, productionTargetIn, type RequestRecord } from './record.ts';

const textOrNull = v.nullable(v.string());

const deploySchema = v.object({
  /** Its request's id. */
  id: v.string(),
  title: v.string(),
  asker: v.string(),
  repo: textOrNull,
  branch: textOrNull,
  commit: textOrNull,
  target: textOrNull,
  isProduction: v.boolean(),
  /** Null if it ran with no approval in force. Empty where the backend does not say who approved. */
  approvers: v.nullable(v.array(v.string())),
  /** Only an unsigned message names the approvers. */
  isClaimed: v.boolean(),
  /** `unreported`: it was approved, and nothing says whether it ran. */
  status: v.picklist(['unreported', 'started', 'completed', 'failed', 'canceled']),
  note: textOrNull,
  /** When it was last heard of. */
  at: v.number(),
});

export const deploysSchema = v.object({
  /** The name is empty for deploys that named none. Each one's deploys are newest first. */
  environments: v.array(v.object({ name: v.string(), deploys: v.array(deploySchema) })),
  withheld: textOrNull,
});

export type Deploy = v.InferOutput<typeof deploySchema>;
export type Deploys = v.InferOutput<typeof deploysSchema>;

type Subject = Pick<Deploy, 'repo' | 'branch' | 'commit' | 'target'>;

/** A request may name a deployment target and then an environment. The environment stands. */
export function deployEnvironment(environments: string[]): string {
  return environments.at(-1) ?? '';
}

/** The environment of a deploy that ran or may have, or else null. */
export function deployedTo(record: RequestRecord): string | null {
  const { kind, state, outcome, erased } = record;
  const mayHaveRun = outcome !== null || (state === 'approved' && !isOpen(record));

  return kind === 'deploy' && mayHaveRun && !erased
    ? deployEnvironment(environmentsIn(record))
    : null;
}

export function deployOf(record: RequestRecord): Deploy {
  const { id, card, state, ruling, outcome } = record;
  const named = ruling?.approvers.length ? ruling.approvers : [ruling?.by ?? []].flat();

  return {
    id,
    title: card.title,
    asker: card.asker.name,
    ...subjectOf(card),
    isProduction: productionTargetIn(record) !== null,
    approvers: state === 'approved' ? named : null,
    isClaimed: ruling?.basis === 'unverified',
    status: outcome?.status ?? 'unreported',
    note: outcome?.note ?? null,
    at: outcome?.at ?? record.closedAt ?? record.arrivedAt,
  };
}

/** What a card says is deployed, and where. A fact that is not `mono` is ours, such as "Not named". */
export function subjectOf({ facts }: RequestCard): Subject {
  const stated = (name: string): string | null =>
    facts.find(({ label, mono }) => label === name && mono)?.value ?? null;

  return {
    repo: stated('Repo'),
    branch: stated('Branch'),
    commit: stated('Commit'),
    target: stated('Target'),
  };
}

/**
 * The last completed deploy of the same repository to the same target. It is in doubt if another
 * came after it, since a run that failed or never reported may have changed something.
 */
export function replacedBy(
  { repo, target }: Subject,
  newestFirst: Deploy[],
): { deploy: Deploy; isInDoubt: boolean } | null {
  const alike = newestFirst.filter((each) => each.repo === repo && each.target === target);
  const deploy = alike.find(({ status }) => status === 'completed');

  return deploy ? { deploy, isInDoubt: deploy !== alike[0] } : null;
}

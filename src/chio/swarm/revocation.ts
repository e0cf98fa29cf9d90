import { epochRootHash } from '../crypto/preimages.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { KINDS, type RevocationEpoch } from '../records/swarm.ts';
import { hasSchema, type SwarmContext } from './context.ts';
import { isSigned } from './signature.ts';

type Epoch = Inspection<RevocationEpoch>;

export function checkRevocation(context: SwarmContext): void {
  const id = context.epoch.record.epochId;
  const epoch = inspect(context.epoch);

  isTheGraphsEpoch(epoch, context);
  isInDate(epoch, context);
  rootHashHolds(epoch, context);
  isSigned(epoch, context, { label: 'revocation epoch', id, trusted: 'pinned' });
  noAuthorityIsRevoked(epoch, context);
  noTaskIsRevoked(epoch, context);
}

function isTheGraphsEpoch(epoch: Epoch, { graph }: SwarmContext): void {
  hasSchema(epoch, KINDS.epoch, 'revocation epoch');
  epoch.filled('epochId', 'swarm revocation epoch id');
  epoch.equals('epochId', graph.record.revocationEpochRef, 'swarm revocation epoch ref mismatch');
}

function isInDate(epoch: Epoch, { now }: SwarmContext): void {
  epoch.digest('rootHash', 'swarm revocation epoch root');
  epoch.begun('issuedAtUnixMs', now, 'swarm revocation epoch is from the future');
  if (epoch.record.validUntilUnixMs <= epoch.record.issuedAtUnixMs) {
    throw epoch.refusal('malformed', 'validUntilUnixMs', 'swarm revocation epoch window is empty');
  }
  epoch.unexpired('validUntilUnixMs', now, 'swarm revocation epoch is stale');
}

function rootHashHolds(epoch: Epoch, { profile }: SwarmContext): void {
  const sentence = 'swarm revocation epoch root mismatch';
  epoch.equals('rootHash', epochRootHash(epoch.record, profile), sentence, 'altered');
}

/** Subjects are compared as written, so another spelling of a revoked key is not caught. */
function noAuthorityIsRevoked(epoch: Epoch, { graph, chains }: SwarmContext): void {
  const revoked = new Set(epoch.record.revokedSubjects);
  if (revoked.has('')) {
    throw epoch.refusal('malformed', 'revokedSubjects', 'swarm revoked subject must not be empty');
  }

  const hopIssuers = chains.flatMap(({ record }) => record.hops.map((hop) => hop.issuer));
  const authorities = [graph.record.issuer, graph.record.plannerSubject, ...hopIssuers];
  const subject = authorities.find((authority) => revoked.has(authority));
  if (subject === undefined) return;

  const sentence = `swarm authority subject is revoked: ${subject}`;
  throw epoch.refusal('revoked', 'revokedSubjects', sentence);
}

function noTaskIsRevoked(epoch: Epoch, { tasks }: SwarmContext): void {
  const task = epoch.record.revokedTaskIds.find((id) => tasks.has(id));
  if (task === undefined) return;

  throw epoch.refusal('revoked', 'revokedTaskIds', `swarm task is revoked: ${task}`, { task });
}

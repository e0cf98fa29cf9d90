import type { Profile } from '../canonical.ts';
import {
  bodyOf,
  epochRootHash,
  hopBodyOf,
  parentSetHash,
  recordDigest,
  type SignedBody,
  signedMessage,
} from '../crypto/preimages.ts';
import type { Swarm, WitnessChain } from '../records/swarm.ts';
import { PENDING } from './draft.ts';
import type { SigningKey } from './signingKey.ts';

export async function signRecord(
  record: SignedBody & { signature: string },
  key: SigningKey,
  profile: Profile,
): Promise<void> {
  if (record.signature !== PENDING) return;
  record.signature = await key.sign(signedMessage(bodyOf(record), profile));
}

export function fill<Field extends string>(
  record: { [Name in Field]?: string },
  field: Field,
  value: string,
): void {
  if (record[field] === PENDING) record[field] = value;
}

/** Fills in a draft's pending values, in place. Tokens come last: they digest what is signed. */
export async function signSwarm(swarm: Swarm, key: SigningKey, profile: Profile): Promise<void> {
  const { graph, epoch, tokens, chains, joins, routes, terminals } = swarm;

  fill(epoch.record, 'rootHash', epochRootHash(epoch.record, profile));
  for (const { record } of joins) fill(record, 'parentSetHash', parentSetHash(record, profile));

  const signed = [graph, epoch, ...joins, ...routes, ...terminals];
  await Promise.all(signed.map(({ record }) => signRecord(record, key, profile)));
  await Promise.all(chains.map(({ record }) => signHops(record, key, profile)));

  const graphSha256 = recordDigest(graph.record, profile);
  const chainDigests = new Map<string | undefined, string>(
    chains.toReversed().map(({ record }) => [record.chainId, recordDigest(record, profile)]),
  );
  for (const { record } of tokens) {
    fill(record, 'graphSha256', graphSha256);
    fill(record, 'revocationEpochRootHash', epoch.record.rootHash);
    fill(record, 'witnessChainSha256', chainDigests.get(record.witnessChainRef) ?? '');
  }
  await Promise.all(tokens.map(({ record }) => signRecord(record, key, profile)));
}

async function signHops(chain: WitnessChain, key: SigningKey, profile: Profile): Promise<void> {
  for (const hop of chain.hops) {
    const message = signedMessage(hopBodyOf(chain, hop), profile);
    fill(hop, 'witnessSignature', await key.sign(message));
  }
}

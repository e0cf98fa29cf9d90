/** Every byte string that is signed or digested. All but a manifest's are made from the record. */

import { concatBytes } from '@noble/hashes/utils.js';
import { type Canonical, canonicalText, type Profile, sorted } from '../canonical.ts';
import type { Hop, JoinReceipt, RevocationEpoch, WitnessChain } from '../records/swarm.ts';
import { type Bytes, digestOf, hashText, utf8 } from './digest.ts';

export interface SignedBody {
  readonly schema: string;
  readonly [field: string]: Canonical | undefined;
}

const WRAPPER = utf8('chio.signing-wrapper.v1\0');

/** Cached by schema id. Schemas are checked before signatures, so the cache stays small. */
const prefixes = new Map<string, Bytes>();

export function bodyOf(record: SignedBody): SignedBody {
  return { ...record, signature: undefined };
}

/** A hop is signed together with the edge it belongs to, so it cannot be moved to another. */
export function hopBodyOf(chain: WitnessChain, hop: Hop): SignedBody {
  return {
    ...hop,
    witnessSignature: undefined,
    schema: 'chio.swarm.delegation-witness-hop-signature.v1',
    graphId: chain.graphId,
    chainId: chain.chainId,
    parentTaskId: chain.parentTaskId,
    childTaskId: chain.childTaskId,
  };
}

export function signedMessage(body: SignedBody, profile: Profile): Bytes {
  const text = canonicalText(body, profile);
  if (profile === 'plain') return utf8(text);

  const prefix = prefixes.get(body.schema) ?? concatBytes(WRAPPER, hashText(body.schema));
  prefixes.set(body.schema, prefix);
  return concatBytes(prefix, hashText(text));
}

/** DSSE's pre-authentication encoding. It covers a file's raw bytes, in either profile. */
export function dsseMessage(payloadType: string, payload: Bytes): Bytes {
  return concatBytes(
    utf8(`DSSEv1 ${utf8(payloadType).length} ${payloadType} ${payload.length} `),
    payload,
  );
}

/** For a task graph or a witness chain, this covers the signatures too. */
export function recordDigest(record: Canonical, profile: Profile): string {
  return digestOf(canonicalText(record, profile));
}

export function parentSetHash(receipt: JoinReceipt, profile: Profile): string {
  const parentReceiptIds = sorted(receipt.actualParentReceiptIds);
  return recordDigest({ chainId: receipt.chainId, parentReceiptIds }, profile);
}

export function epochRootHash(epoch: RevocationEpoch, profile: Profile): string {
  const revokedSubjects = sorted(epoch.revokedSubjects);
  return recordDigest({ revokedSubjects, revokedTaskIds: sorted(epoch.revokedTaskIds) }, profile);
}

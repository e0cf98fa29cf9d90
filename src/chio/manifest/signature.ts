/** The manifest's detached signature. A signer must be trusted, and also listed in the bundle. */

import { digestOf } from '../crypto/digest.ts';
import { dsseMessage } from '../crypto/preimages.ts';
import { decodeKey, decodeSignature, type PublicKey, verifies } from '../crypto/wire.ts';
import { alteredFile } from '../envelope/fileDigest.ts';
import { type BundleFile, MANIFEST } from '../envelope/layout.ts';
import { type Inspection, inspect } from '../inspection.ts';
import { KEY_VARIABLES } from '../keys.ts';
import { readRecord } from '../records/fields.ts';
import {
  type DetachedSignature,
  EXPORT_SCHEMAS,
  PAYLOAD_TYPE,
  signatureShape,
  TRUST_ROOTS,
  trustRootsShape,
} from '../records/manifest.ts';
import { checkRef, type ExportContext, openFile, validated } from './refs.ts';

type At = Inspection<DetachedSignature>;
type Entry = Inspection<DetachedSignature['signatures'][number]>;

const SIGNATURE = 'proof-room.signature.';
const UNTRUSTED = `${SIGNATURE}signer-untrusted: set ${KEY_VARIABLES.bundle} to include trusted bundle signer keys`;

export async function checkSignature(context: ExportContext, manifest: BundleFile): Promise<void> {
  const envelope = readEnvelope(context);
  namesThisManifest(envelope, manifest);
  hasSignatures(envelope);

  const listed = listedSigners(context);
  const trusted = context.run.keys('bundle');
  const message = dsseMessage(PAYLOAD_TYPE, manifest.bytes);

  // Every signature must hold, not just one.
  for (const entry of envelope.each('signatures')) {
    const key = keyOf(entry);
    isListedAndTrusted(entry, key, listed, trusted);

    const signature = decodeSignature(entry.record.sig, 'plain');
    if ('error' in signature) {
      throw entry.refusal('malformed', 'sig', `${SIGNATURE}signature-invalid: ${signature.error}`);
    }
    if (!(await verifies(key, signature, message))) {
      throw entry.refusal('altered', 'sig', `${SIGNATURE}verification-failed`);
    }
  }
}

function readEnvelope(context: ExportContext): At {
  const { path, bytes } = openFile(context, context.manifest.record.signature.signature_ref);
  const source = { prefix: `${SIGNATURE}invalid-json: `, artifact: path };

  return inspect({ path, record: readRecord(signatureShape, bytes, source) });
}

function namesThisManifest(envelope: At, manifest: BundleFile): void {
  const payload = envelope.member('payloadRef');

  envelope.equals('payloadType', PAYLOAD_TYPE, `${SIGNATURE}payload-type-mismatch`, 'malformed');
  payload.equals('path', MANIFEST, `${SIGNATURE}payload-path-mismatch`);
  payload.equals('schema', EXPORT_SCHEMAS.manifest, `${SIGNATURE}payload-schema-mismatch`);

  const digests = { expected: payload.record.sha256, actual: digestOf(manifest.bytes) };
  if (digests.actual !== digests.expected) {
    throw alteredFile(manifest, digests, `${SIGNATURE}payload-hash-mismatch`);
  }
}

function hasSignatures(envelope: At): void {
  if (envelope.record.signatures.length > 0) return;
  throw envelope.refusal('missing', 'signatures', `${SIGNATURE}signatures-missing`);
}

/** The bundle's own list gives no trust. As in Chio, the list's own signature is not checked. */
function listedSigners(context: ExportContext): Set<string> {
  const { manifest } = context;
  const label = 'signature_trust_roots_ref';

  const ref = manifest.each('artifacts').find(({ record }) => record.path === TRUST_ROOTS);
  if (!ref) throw manifest.refusal('missing', 'artifacts', `${SIGNATURE}trust-roots-missing`);

  const file = checkRef(context, ref, label, EXPORT_SCHEMAS.trustRoots);
  const trustRoots = inspect({ path: file.path, record: validated(trustRootsShape, file, label) });

  const keys = trustRoots.each('roots').map((root) => {
    // The digest is of the key's text, not of its bytes.
    const { key_id } = root.record;
    root.equals('key_digest', digestOf(key_id), `${SIGNATURE}trust-root-digest-mismatch`);

    const key = decodeKey(key_id, 'plain');
    if (!('error' in key)) return key.text;
    throw root.refusal('malformed', 'key_id', `${SIGNATURE}trust-root-key-invalid: ${key.error}`);
  });
  return new Set(keys);
}

function keyOf(entry: Entry): PublicKey {
  for (const field of ['keyid', 'sig'] as const) {
    if (entry.record[field] === '')
      throw entry.refusal('malformed', field, `${SIGNATURE}field-missing`);
  }

  const key = decodeKey(entry.record.keyid, 'plain');
  if (!('error' in key)) return key;
  throw entry.refusal('malformed', 'keyid', `${SIGNATURE}key-invalid: ${key.error}`);
}

/** Chio has one sentence for both faults, but trusting the key mends only the second. */
function isListedAndTrusted(
  entry: Entry,
  { text: key }: PublicKey,
  listed: Set<string>,
  trusted: Set<string>,
): void {
  if (!listed.has(key)) {
    const detail = { expected: `a key listed in ${TRUST_ROOTS}`, actual: key };
    throw entry.refusal('inconsistent', 'keyid', UNTRUSTED, detail);
  }
  if (!trusted.has(key)) {
    throw entry.refusal('untrusted', 'keyid', UNTRUSTED, { signer: { role: 'bundle', key } });
  }
}

import { decodeProtectedHeader } from 'jose';
import * as v from 'valibot';
import { AUDIT_FORMAT } from '../../../protocol/auditTrail.ts';
import { readReceipt } from '../../../protocol/receipt.ts';
import type { ReceiptClaims } from '../../../protocol/receiptClaims.ts';
import { type AuditVerdict, verifyAudit } from '../../../protocol/verifyAudit.ts';
import { getConfig } from '../../../store/config.ts';
import { callServer } from '../../../store/server.ts';
import type { PickedFile } from '../open/files.ts';

/** A file that a Swarmdeck server signed, as checked. `signer` says whose key that is, if we know. */
export type SignedFile = { name: string; key: string | null; signer: string | null } & (
  | { kind: 'audit'; verdict: AuditVerdict }
  | { kind: 'receipt'; claims: ReceiptClaims | undefined }
);

/** The command reads a larger one a line at a time. */
const MAX_BYTES = 256 * 2 ** 20;

const RECEIPT_START = /^"?eyJ[\w-]+\./;

const jwksSchema = v.object({ keys: v.array(v.object({ x: v.string() })) });

/** Undefined unless this is one audit export or one receipt. */
export async function checkSignedFile([picked, another]: PickedFile[]): Promise<
  SignedFile | undefined
> {
  if (picked === undefined || another !== undefined) return undefined;

  const { path: name, file } = picked;
  const start = (await file.slice(0, 512).text()).trim();
  const isAudit = start.startsWith('{') && start.includes(`"${AUDIT_FORMAT}"`);

  if (!isAudit && !RECEIPT_START.test(start)) return undefined;
  if (!isSecureContext) throw new Error('Checking this file needs HTTPS or localhost.');
  if (file.size > MAX_BYTES)
    throw new Error('This file is over 256 MiB. Check it with swarmdeck audit verify.');

  const text = await file.text();

  if (isAudit) {
    const verdict = await verifyAudit(text.split(/[\r\n]/));
    return { kind: 'audit', name, verdict, key: verdict.key, signer: await signerOf(verdict.key) };
  }

  // It may have been copied out of JSON with its quotes, or wrapped by a mail program.
  const receipt = text.replace(/[\s"]/g, '');
  const key = keyNamedBy(receipt);
  const claims = await readReceipt(receipt, key === null ? [] : [key]);

  return { kind: 'receipt', name, claims, key, signer: await signerOf(key) };
}

function keyNamedBy(receipt: string): string | null {
  try {
    return decodeProtectedHeader(receipt).kid ?? null;
  } catch {
    return null;
  }
}

async function signerOf(key: string | null): Promise<string | null> {
  const { server, guardrails } = getConfig();
  if (key !== null && guardrails.trustedConsoles.includes(key)) return 'A trusted console';

  const own =
    server && (await callServer(jwksSchema, 'GET', '.well-known/jwks.json').catch(() => undefined));
  return own?.keys.some(({ x }) => x === key) ? 'This server' : null;
}

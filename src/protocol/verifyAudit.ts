import { base64url } from 'jose';
import * as v from 'valibot';
import {
  type AuditEntry,
  type AuditHead,
  entrySchema,
  hashOfEntry,
  headerSchema,
  headSchema,
  signedTextOfEntry,
  signedTextOfHead,
} from './auditTrail.ts';
import { digestOf } from './digest.ts';
import { parseJson } from './json.ts';

export type AuditVerdict =
  | { isIntact: true; key: string; entries: number; exportedAt: string }
  /** `entry` is the first that is wrong or missing, where the fault lies in one. */
  | { isIntact: false; key: string | null; entry: number | null; reason: string };

type SignatureCheck = (text: string, signature: string) => Promise<boolean>;

class Fault extends Error {
  readonly entry: number | null;

  constructor(entry: number | null, reason: string) {
    super(reason);
    this.entry = entry;
  }
}

/** Checks an exported audit trail, offline. Without `pinnedKey` it trusts the key that the file names. */
export async function verifyAudit(
  lines: AsyncIterable<string> | Iterable<string>,
  pinnedKey?: string,
): Promise<AuditVerdict> {
  let key: string | null = null;
  let chain: Chain | undefined;

  try {
    for await (const written of lines) {
      // An editor may have changed the line ends, or added a byte order mark.
      const line = written.trim();
      if (line === '') continue;

      if (chain) {
        await chain.add(line);
      } else {
        key = keyIn(line);
        if (pinnedKey !== undefined && key !== pinnedKey)
          throw new Fault(null, 'It is signed by another key than the one given.');

        chain = new Chain(await signatureCheckFor(key));
      }
    }

    if (!chain || key === null) throw new Fault(null, 'The file is empty.');

    const { entries, exportedAt } = chain.end();
    return { isIntact: true, key, entries, exportedAt };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { isIntact: false, key, entry: error.entry, reason: error.message };
  }
}

function keyIn(line: string): string {
  const header = v.safeParse(headerSchema, parseJson(line));

  if (!header.success) {
    throw new Fault(
      null,
      'Its first line is not the header of an audit trail. It must be JSON Lines in UTF-8, as swarmdeck audit export writes it.',
    );
  }
  if (header.output.version !== 1) {
    throw new Fault(
      null,
      `It has format version ${header.output.version}. Upgrade Swarmdeck to check it.`,
    );
  }

  return header.output.key;
}

async function signatureCheckFor(x: string): Promise<SignatureCheck> {
  const key = await crypto.subtle
    .importKey('jwk', { kty: 'OKP', crv: 'Ed25519', x }, 'Ed25519', false, ['verify'])
    .catch(() => {
      throw new Fault(null, 'The key in its first line cannot be read.');
    });

  return async (text, signature) =>
    /^[\w-]{85}[AQgw]$/.test(signature) &&
    crypto.subtle.verify(
      'Ed25519',
      key,
      new Uint8Array(base64url.decode(signature)),
      new TextEncoder().encode(text),
    );
}

/** Takes the lines after the header, in order, and throws at the first fault. */
class Chain {
  readonly #isSigned: SignatureCheck;
  /** By request: its first entry that has lost its content, until an erasure accounts for that. */
  readonly #emptied = new Map<string | null, number>();
  #count = 0;
  #hash: string | null = null;
  #head: AuditHead | undefined;

  constructor(isSigned: SignatureCheck) {
    this.#isSigned = isSigned;
  }

  async add(line: string): Promise<void> {
    const n = this.#count + 1;
    const json = parseJson(line);

    if (this.#head) throw new Fault(null, 'It goes on after its signed head.');
    if (v.is(headSchema, json)) return this.#close(json.head, json.signature);

    // A field that is given twice would read one way here and another way elsewhere.
    if (!v.is(entrySchema, json) || JSON.stringify(json) !== line) {
      throw new Fault(n, `Entry ${n} was changed or cut off.`);
    }

    await this.#append(json, n);
  }

  end(): AuditHead {
    const next = this.#count + 1;
    const [emptied] = this.#emptied.values();

    if (emptied !== undefined && this.#head) {
      throw new Fault(
        emptied,
        `Entry ${emptied} was changed: its content is gone, and no erasure is recorded.`,
      );
    }
    if (!this.#head)
      throw new Fault(next, `It was cut off at entry ${next}: the signed head is missing.`);

    return this.#head;
  }

  async #append(entry: AuditEntry, n: number): Promise<void> {
    const { content, contentDigest, request } = entry;

    const isGenuine =
      isWhole(entry) && (await this.#isSigned(signedTextOfEntry(entry.hash), entry.signature));

    if (!isGenuine) throw new Fault(n, `Entry ${n} was changed, or signed by another key.`);
    if (entry.n !== n)
      throw new Fault(n, `Entry ${n} was dropped: entry ${entry.n} stands in its place.`);
    if (entry.previous !== this.#hash)
      throw new Fault(n, `Entry ${n} does not follow from the one before it.`);

    if (entry.type === 'erasure') this.#emptied.delete(request);
    if (contentDigest !== null && content === undefined && !this.#emptied.has(request))
      this.#emptied.set(request, n);

    this.#count = n;
    this.#hash = entry.hash;
  }

  async #close(head: AuditHead, signature: string): Promise<void> {
    const next = this.#count + 1;

    if (!(await this.#isSigned(signedTextOfHead(head), signature))) {
      throw new Fault(null, 'Its head was changed, or signed by another key.');
    }
    if (head.entries >= next) {
      throw new Fault(
        next,
        `It was cut off at entry ${next}: its signed head counts ${head.entries}.`,
      );
    }
    if (head.hash !== this.#hash) throw new Fault(null, 'Its head belongs to another export.');

    this.#head = head;
  }
}

function isWhole(entry: AuditEntry): boolean {
  const { content, contentDigest, hash } = entry;

  try {
    return (
      hashOfEntry(entry) === hash && (content === undefined || digestOf(content) === contentDigest)
    );
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

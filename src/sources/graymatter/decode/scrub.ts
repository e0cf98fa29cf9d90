import { withoutSalt } from '../../../protocol/content.ts';
import {
  type Fields,
  fields,
  isFields,
  isOn,
  stringifyJson,
  unpacked,
} from '../../../protocol/json.ts';
import { createMasker, maskJson, mayHoldSecret } from '../../../protocol/mask/index.ts';
import { looksLikeReceipt } from '../../../protocol/receiptClaims.ts';
import { userNameOf } from './notices.ts';
import { MAX_LAYERS, unwrap } from './shapes.ts';

/** A bundle is signed, so masking any of it would turn a good proof into a bad one. */
const UNMASKED_FIELDS: ReadonlySet<string> = new Set(['proofBundle']);

const PRIVATE_FIELD = /"(?:user|salt)\\*"\s*:/;

/** False for nearly every frame, which is then kept as the text it came in. */
export function needsScrubbing(body: string): boolean {
  return mayHoldSecret(body) || PRIVATE_FIELD.test(body);
}

export function declaresSecrets(message: Fields): boolean {
  return isOn(fields(message.security).containsSecrets);
}

/** A copy of a frame, in the same shape, that is safe to store and show. */
export function scrub(frame: unknown): unknown {
  // One masker for all the layers, so that a number means one value throughout the frame.
  const masker = createMasker(frame);
  return scrubLayer(frame, (value) => masker.json(value, UNMASKED_FIELDS), 1);
}

type Mask = (value: unknown) => unknown;

function scrubLayer(value: unknown, mask: Mask, layer: number, isDelivered = false): unknown {
  if (!isFields(value) || layer > MAX_LAYERS + 1) return mask(value);

  const isEnvelope = isDelivered || 'protocol' in value || isFields(value.from ?? value.fromSwarm);
  const secret = declaresSecrets(value);

  const entries = Object.entries(value).flatMap(([name, field]) => {
    if (secret && name === 'payload') return [[name, mask({ action: fields(field).action })]];
    if (secret && (name === 'data' || name === 'metadata')) return [];

    if (name === 'payload') {
      return [[name, isEnvelope ? scrubPayload(field, mask) : scrubWrapped(field, mask, layer)]];
    }

    if (!isEnvelope && (name === 'command' || name === 'message')) {
      return [[name, scrubLayer(field, mask, layer + 1, true)]];
    }

    // A wrapper's user is a whole account, password hash and all.
    if (name === 'user' && 'payload' in value) {
      return [[name, mask({ username: userNameOf(value) })]];
    }

    if (name === 'security' && isFields(field) && looksLikeReceipt(field.signature)) {
      const { signature, ...others } = field;
      return [[name, { ...fields(mask(others)), signature }]];
    }

    return Object.entries(fields(mask({ [name]: field })));
  });

  return Object.fromEntries(entries);
}

function scrubWrapped(payload: unknown, mask: Mask, layer: number): unknown {
  if (typeof payload !== 'string') return scrubLayer(payload, mask, layer + 1);

  const inner = unwrapLeniently(payload);
  return typeof inner === 'string'
    ? mask(inner)
    : stringifyJson(scrubLayer(inner, mask, layer + 1));
}

function unwrapLeniently(payload: string): unknown {
  try {
    return unwrap(payload);
  } catch {
    // A wrapper with such a payload was refused already. Here it is some other message's text.
    return payload;
  }
}

/** Where data is JSON text, it is masked as JSON: a field's name can mark its value as secret. */
function scrubPayload(payload: unknown, mask: Mask): unknown {
  if (!isFields(payload)) return mask(payload);

  const opened = { ...payload };
  const packed = ['data', 'metadata'].filter((name) => {
    return typeof payload[name] === 'string' && isFields(unpacked(payload[name]));
  });

  for (const name of packed) opened[name] = unpacked(payload[name]);

  const clean = { ...fields(mask(withoutSalt(opened))) };
  for (const name of packed) clean[name] = stringifyJson(clean[name]);

  return clean;
}

export function masked(value: unknown): unknown {
  return maskJson(value, UNMASKED_FIELDS);
}

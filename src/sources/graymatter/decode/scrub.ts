import { type Fields, fields, isFields, isOn, unpacked } from '../../../protocol/json.ts';
import { maskJson, mayHoldSecret } from '../../../protocol/mask/index.ts';
import { userNameOf } from './notices.ts';
import { MAX_LAYERS, unwrap } from './shapes.ts';

/** A bundle is signed, so masking any of it would turn a good proof into a bad one. */
const UNMASKED_FIELDS: ReadonlySet<string> = new Set(['proofBundle']);

const USER_FIELD = /"user\\*"\s*:/;

/** False for nearly every frame, which is then kept as the text it came in. */
export function needsScrubbing(body: string): boolean {
  return mayHoldSecret(body) || USER_FIELD.test(body);
}

export function declaresSecrets(message: Fields): boolean {
  return isOn(fields(message.security).containsSecrets);
}

/** A copy of a frame, in the same shape, that is safe to store and show. */
export function scrub(value: unknown, layer = 1, isDelivered = false): unknown {
  if (!isFields(value) || layer > MAX_LAYERS + 1) return masked(value);

  const isEnvelope = isDelivered || 'protocol' in value || isFields(value.from ?? value.fromSwarm);
  const secret = declaresSecrets(value);

  const entries = Object.entries(value).flatMap(([name, field]) => {
    if (secret && name === 'payload') return [[name, masked({ action: fields(field).action })]];
    if (secret && (name === 'data' || name === 'metadata')) return [];

    if (name === 'payload') {
      return [[name, isEnvelope ? scrubPayload(field) : scrubWrapped(field, layer)]];
    }

    if (!isEnvelope && (name === 'command' || name === 'message')) {
      return [[name, scrub(field, layer + 1, true)]];
    }

    // A wrapper's user is a whole account, password hash and all.
    if (name === 'user' && 'payload' in value) {
      return [[name, masked({ username: userNameOf(value) })]];
    }

    return Object.entries(fields(masked({ [name]: field })));
  });

  return Object.fromEntries(entries);
}

function scrubWrapped(payload: unknown, layer: number): unknown {
  if (typeof payload !== 'string') return scrub(payload, layer + 1);

  const inner = unwrapLeniently(payload);
  return typeof inner === 'string' ? masked(inner) : JSON.stringify(scrub(inner, layer + 1));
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
function scrubPayload(payload: unknown): unknown {
  if (!isFields(payload)) return masked(payload);

  const clean = { ...fields(masked(payload)) };

  for (const name of ['data', 'metadata']) {
    const inner = unpacked(payload[name]);
    if (inner !== payload[name] && isFields(inner)) clean[name] = JSON.stringify(masked(inner));
  }

  return clean;
}

export function masked(value: unknown): unknown {
  return maskJson(value, UNMASKED_FIELDS);
}

import { type Fields, fields, isFields, text } from './json.ts';

/** The parts of a v0.1 request that an approval covers. A retry may have another salt. */
export function approvedContent({
  payload,
  target,
  workspace,
  capability,
  security,
}: Fields): Fields {
  return { payload: withoutSalt(payload), target, workspace, capability, security };
}

/** The asker's random value, which makes the digest in its receipt useless to anyone else. */
export function saltOf({ payload }: Fields): string | undefined {
  return text(fields(fields(payload).metadata).salt);
}

export function withoutSalt(payload: unknown): unknown {
  if (!isFields(payload) || !isFields(payload.metadata) || !('salt' in payload.metadata)) {
    return payload;
  }

  const { salt: _salt, ...metadata } = payload.metadata;
  return { ...payload, metadata };
}

import { maskJson } from '../../protocol/mask/index.ts';

/** Null for a value that is nested too deeply to mask, and so must not be kept. */
export function maskedOrNull(value: unknown): unknown {
  try {
    return maskJson(value);
  } catch {
    return null;
  }
}

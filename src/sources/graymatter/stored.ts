import type { ErasedRequest, InputEdit, StoredInputs } from '../../model/source.ts';
import {
  type Fields,
  fields,
  isFields,
  list,
  parseJson,
  stringifyJson,
  text,
} from '../../protocol/json.ts';
import { maskText } from '../../protocol/mask/index.ts';
import { OldDigests } from '../kit/oldDigests.ts';
import { masked, scrub } from './decode/scrub.ts';

/** The fields of an input that name something, and that other inputs refer to. */
const IDS = new Set(['id', 'thread', 'parent', 'decision', 'answerId']);

/** An id that looked like a secret was masked, and told apart by a digest of what it had been. */
const MASKED_ID_DIGEST = /(?<=›.*-)[\da-f]{12}$/;

export const stored: StoredInputs = { remasker, without };

function remasker(): InputEdit {
  const digests = new OldDigests();

  function remask(value: unknown, name: string, owner: Fields, isWhole: boolean): unknown {
    if (Array.isArray(value)) return value.map((each) => remask(each, '', {}, isWhole));
    if (isFields(value)) {
      const whole = isWhole && !list(value.flags).includes('secret');
      const entries = Object.entries(value);

      return Object.fromEntries(
        entries.map(([key, each]) => [key, remask(each, key, value, whole)]),
      );
    }

    if (typeof value !== 'string') return value;
    if (IDS.has(name)) return value.replace(MASKED_ID_DIGEST, (digest) => digests.replace(digest));

    switch (name) {
      case 'original':
        return remaskJson(value, scrub);
      case 'body':
        return remaskJson(value, masked);
      case 'digest':
        return digests.replace(
          value,
          isWhole ? remaskJson(text(owner.body) ?? '', masked) : undefined,
        );
      case 'revision':
        return digests.replace(value);
      default:
        return maskText(value);
    }
  }

  return (input) => remask(input, '', {}, true);
}

/** Text in which there is nothing more to mask stays as it was written. */
function remaskJson(json: string, mask: (value: unknown) => unknown): string {
  const value = parseJson(json);
  if (value === undefined) return maskText(json);

  try {
    const clean = stringifyJson(mask(value));
    return clean === stringifyJson(value) ? json : clean;
  } catch {
    // It is nested too deep to be walked.
    return maskText(json);
  }
}

function without({ thread, eventIds }: ErasedRequest): InputEdit {
  return (input) => {
    const { kind, id, parent, decision, answerId, event, ...others } = fields(input);
    const itsThread =
      kind === 'approval' ? id : (others.thread ?? fields(event).thread ?? decision);
    const names = [id, parent, decision, answerId, fields(event).parent];
    const isNamed = eventIds === null || eventIds.some((each) => names.includes(each));

    return itsThread === thread && isNamed ? null : input;
  };
}

import { ExactNumber, isFields, MAX_JSON_DEPTH } from '../json.ts';
import { elementPlaces, fieldPlaces, type Place, secretFrom } from './fields.ts';
import { findSecrets } from './find.ts';
import { MASK, maskNumbered, splitAtMasks, withMasksFilled } from './marks.ts';

/** Masks the parts of one message, so that equal values share a number and others do not. */
export interface Masker {
  text(text: string): string;
  /** A copy with its secrets masked. Fields named in `spare` are copied as they are. */
  json(value: unknown, spare?: ReadonlySet<string>): unknown;
}

export function maskText(text: string): string {
  return createMasker(text).text(text);
}

/** Throws a RangeError past `MAX_JSON_DEPTH`. */
export function maskJson(value: unknown, spare?: ReadonlySet<string>): unknown {
  return createMasker(value).json(value, spare);
}

/** `message` is all that will be masked. The numbers of masks already in it are not given out. */
export function createMasker(message: unknown): Masker {
  const maskFor = numbering(message);

  function text(whole: string): string {
    return untilSettled(whole, maskFound);
  }

  function maskFound(whole: string): string {
    let masked = '';
    let from = 0;

    for (const { start, end } of findSecrets(whole)) {
      masked += whole.slice(from, start) + maskFor(whole.slice(start, end));
      from = end;
    }

    return masked + whole.slice(from);
  }

  function placed(whole: string, place: Place | null): string {
    const from = place ? secretFrom(withMasksFilled(whole), place) : -1;
    if (from === -1) return maskFound(whole);

    const parts = splitAtMasks(whole.slice(from)).map((part) =>
      part.isMask || part.text.trim() === '' ? part.text : maskFor(part.text),
    );

    return maskFound(whole.slice(0, from)) + parts.join('');
  }

  function json(value: unknown, spare?: ReadonlySet<string>): unknown {
    function copy(node: unknown, depth: number, place: Place | null, owner?: unknown): unknown {
      if (typeof node === 'string') return untilSettled(node, (whole) => placed(whole, place));
      if (typeof node === 'number' || node instanceof ExactNumber) {
        return isSecretNumber(String(node), place) ? maskFor(String(node)) : node;
      }

      if (!Array.isArray(node) && !isFields(node)) return node;
      if (depth >= MAX_JSON_DEPTH) throw new RangeError(`nested more than ${MAX_JSON_DEPTH} deep`);

      if (Array.isArray(node)) {
        const places = elementPlaces(node, place, owner);
        return node.map((element, index) => copy(element, depth + 1, places[index] ?? null));
      }

      const placeOf = fieldPlaces(node, place);

      return Object.fromEntries(
        Object.entries(node).map(([name, field]) => [
          text(name),
          spare?.has(name) ? field : copy(field, depth + 1, placeOf(name), node),
        ]),
      );
    }

    return copy(value, 0, null);
  }

  return { text, json };
}

/** No text in 40,000 made of near misses needed more than two. The limit keeps the time linear. */
const MAX_PASSES = 4;

/** A mask can change how the words beside it read. Masking again must find nothing new. */
function untilSettled(text: string, mask: (text: string) => string, passes = MAX_PASSES): string {
  const masked = mask(text);
  return masked === text || passes === 1 ? masked : untilSettled(masked, mask, passes - 1);
}

/** Under a weaker name, a number is a count or an id. */
function isSecretNumber(digits: string, place: Place | null): boolean {
  if (!/^\d{4,}$/.test(digits)) return false;
  return place?.evidence === 'password' || (place?.evidence === 'token' && digits.length > 7);
}

/** Numbers values in the order in which they appear, which says nothing about any of them. */
function numbering(message: unknown): (value: string) => string {
  const masks = new Map<string, string>();
  let taken: Set<string> | undefined;
  let last = 0;

  return (value) => {
    const known = masks.get(value);
    if (known) return known;

    taken ??= new Set(JSON.stringify(message).match(MASK));

    let mask = maskNumbered(++last);
    while (taken.has(mask)) mask = maskNumbered(++last);

    masks.set(value, mask);
    return mask;
  };
}

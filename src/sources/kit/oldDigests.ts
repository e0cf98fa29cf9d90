import { newId } from '../../protocol/digest.ts';
import { countMasks } from '../../protocol/mask/index.ts';

/**
 * The first release stored a plain digest of each request before masking, against which a guess at
 * a password could be tested. This gives each such digest a random stand-in, so that what was equal
 * stays equal. A digest of a request with nothing masked gives nothing away, and is kept.
 */
export class OldDigests {
  readonly #replacements = new Map<string, string>();

  /** `shown` is the masked request, where it is at hand and whole. */
  replace(digest: string, shown?: string): string {
    const isHarmless = shown !== undefined && countMasks(shown) === 0;
    const replacement = this.#replacements.get(digest) ?? (isHarmless ? digest : newId());

    this.#replacements.set(digest, replacement);
    return replacement;
  }
}

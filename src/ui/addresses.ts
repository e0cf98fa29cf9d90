const ADDRESS = /\bhttps?:\/\/[^\s<>"'`\\]+/gi;

export interface Address {
  start: number;
  end: number;
  href: string;
  /** Where it really leads, with any letters outside ASCII in Punycode. */
  host: string;
}

/** The `http` and `https` addresses in a text. One that holds a mask leads nowhere, and is left out. */
export function* addressesIn(text: string): Generator<Address> {
  for (const { 0: found, index } of text.matchAll(ADDRESS)) {
    const written = found.replace(found.includes('(') ? /[.,;:!?]{1,3}$/ : /[.,;:!?)\]]{1,3}$/, '');
    if (written.includes('‹') || !URL.canParse(written)) continue;

    const { href, host } = new URL(written);
    yield { start: index, end: index + written.length, href, host };
  }
}

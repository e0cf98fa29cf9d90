import { type LookupAddress, lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';

/* A subscription's address comes from a browser, so it must not lead the server into its own network. */

/** Whether the server may post to this address. `listed` are origins that the config allows. */
export function isAllowedAddress(address: string, listed: string[]): boolean {
  const url = URL.parse(address);
  if (url === null || url.username !== '' || url.password !== '') return false;
  if (listed.includes(url.origin)) return true;

  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  const isPublicName = host.includes('.') && !/\.(?:localhost|local|internal)$/.test(host);

  return url.protocol === 'https:' && (ipaddr.isValid(host) ? isPublic(host) : isPublicName);
}

/** A name can point anywhere, and elsewhere tomorrow, so it is judged as each connection is made. */
export const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, options, (error, found: string | LookupAddress[], family) => {
    const addresses = typeof found === 'string' ? [found] : found?.map(({ address }) => address);

    if (error || addresses.every(isPublic)) done(error, found, family);
    else done(new Error(`${hostname} is not a public host`), found);
  });
};

function isPublic(address: string): boolean {
  return ipaddr.process(address).range() === 'unicast';
}

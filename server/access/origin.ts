import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { hostForUrl, isEveryInterface, isLoopback } from '../address.ts';
import type { HttpError } from './httpError.ts';

/** The host names that the server answers to. */
export interface Site {
  host: string;
  publicUrl?: string | undefined;
}

const WRONG_HOST: HttpError = {
  status: 403,
  error: 'Swarmdeck does not answer to this host name. To allow it, start with --public-url.',
};

const WRONG_ORIGIN: HttpError = {
  status: 403,
  error:
    'Swarmdeck takes no requests from other origins. Behind a reverse proxy, start with --public-url.',
};

/** Keeps out other web pages, whether they call across origins or rebind their own name to us. */
export function checkOrigin(headers: IncomingHttpHeaders, site: Site): HttpError | undefined {
  const asked = URL.parse(`http://${headers.host ?? ''}`);
  const published = URL.parse(site.publicUrl ?? '');

  if (!asked || asked.href !== `${asked.origin}/`) return WRONG_HOST;

  const isDirect = isOwnName(asked.hostname, site.host);
  if (!isDirect && asked.hostname !== published?.hostname) return WRONG_HOST;

  const { origin } = headers;
  if (origin === undefined || origin === published?.origin) return undefined;

  return isDirect && origin === asked.origin ? undefined : WRONG_ORIGIN;
}

/**
 * Images, scripts and links send no `Origin`, and to a cookie another port is the same site.
 * Fetch metadata tells them apart from our own page.
 */
export function checkInitiator(headers: IncomingHttpHeaders): HttpError | undefined {
  const initiator = headers['sec-fetch-site'];
  return initiator === 'cross-site' || initiator === 'same-site' ? WRONG_ORIGIN : undefined;
}

/** The port is left out, so that an SSH tunnel or a container's port mapping works. */
function isOwnName(name: string, boundHost: string): boolean {
  if (isLoopback(name) || name === hostForUrl(boundHost).toLowerCase()) return true;
  if (!isEveryInterface(boundHost)) return false;

  // Only a name can be rebound, so any bare address will do.
  return isIP(name.replace(/^\[|\]$/g, '')) !== 0 || name === hostname().toLowerCase();
}

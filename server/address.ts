import { isIPv4, isIPv6 } from 'node:net';

const EVERY_INTERFACE = new Set(['0.0.0.0', '::']);

/** Takes a `--host` value or a URL's `hostname`. */
export function isLoopback(host: string): boolean {
  const isLoopbackV4 = isIPv4(host) && host.startsWith('127.');
  return isLoopbackV4 || ['localhost', '::1', '[::1]'].includes(host);
}

export function isEveryInterface(host: string): boolean {
  return EVERY_INTERFACE.has(host);
}

/** How a program on this machine writes, in a URL, the host that a server is bound to. */
export function hostForUrl(host: string): string {
  if (isEveryInterface(host)) return '127.0.0.1';
  return isIPv6(host) ? `[${host}]` : host;
}

/** `path` below `root`, keeping any path that `root` has of its own. */
export function urlBelow(root: string, path: string): URL {
  return new URL(root.replace(/\/+$/, '') + path);
}

import type { IncomingMessage } from 'node:http';
import { fastifyCookie } from '@fastify/cookie';

export interface CookieScope {
  base: string;
  publicUrl?: string | undefined;
}

/** The longest that browsers keep a cookie. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

/** A browser sends one cookie of a name for each path that has set it. */
export function cookiesNamed(name: string, { headers }: IncomingMessage): string[] {
  // Given the whole header, the parser would keep only the first of them.
  return (headers.cookie ?? '').split(';').flatMap((pair) => fastifyCookie.parse(pair)[name] ?? []);
}

/** A `Set-Cookie` value. With null, it removes the cookie. */
export function cookieFor(name: string, value: string | null, scope: CookieScope): string {
  return fastifyCookie.serialize(name, value ?? '', {
    path: scope.base,
    maxAge: value === null ? 0 : COOKIE_SECONDS,
    httpOnly: true,
    // Strict would turn away a link to a decision that is followed from chat or mail.
    sameSite: 'lax',
    secure: scope.publicUrl?.startsWith('https:'),
  });
}

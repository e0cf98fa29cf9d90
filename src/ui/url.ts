import { useMemo } from 'react';
import { useRouter } from 'wouter';
import { navigate, usePathname, useSearch } from 'wouter/use-browser-location';

/**
 * Filters and selection live in the URL. These hooks read it raw, because the router's own decode
 * it once before we could, which garbles an id or a search that holds a percent sign.
 */

type Changes = Record<string, string | null | undefined>;

export function useQueryString(): URLSearchParams {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** Sets parameters, and removes the blank ones. Use `replace` for typing, so that Back is useful. */
export function changeQueryString(changes: Changes, { replace = false } = {}): void {
  navigate(withQuery(location.pathname, changes, location.search), { replace });
}

/** A route with parameters: `withQuery('/activity', { agent })`. */
export function withQuery(route: string, changes: Changes, search = ''): string {
  const parameters = new URLSearchParams(search);

  for (const [name, value] of Object.entries(changes)) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }

  return parameters.size > 0 ? `${route}?${parameters}` : route;
}

/** The decoded id in `<route>/<id>`, or null at the bare route. */
export function useRouteId(route: string): string | null {
  const prefix = `${useRouter().base}${route}/`;
  const pathname = usePathname();
  const encoded = pathname.startsWith(prefix) ? pathname.slice(prefix.length) : '';

  try {
    return decodeURIComponent(encoded) || null;
  } catch {
    return encoded;
  }
}

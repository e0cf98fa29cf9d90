import * as v from 'valibot';
import { text } from '../../model/config.ts';

function urlOf(protocols: string[], example: string): v.GenericSchema<string> {
  return v.pipe(
    text,
    v.check(
      (address) => protocols.includes(URL.parse(address)?.protocol ?? ''),
      `Expected an address such as ${example}`,
    ),
    v.check((address) => {
      const url = URL.parse(address);
      return !url?.username && !url?.password;
    }, 'An address must not hold a user name or password; credentials come from the environment'),
  );
}

export const HttpUrl = urlOf(['http:', 'https:'], 'https://example.com');
export const SocketUrl = urlOf(['ws:', 'wss:'], 'wss://example.com/ws');

/** People copy a backend's address from its API documentation, `/v1` and all. */
export const BackendUrl = v.pipe(
  HttpUrl,
  v.transform((address) => new URL(address)),
  v.transform((url) => url.origin + url.pathname.replace(/(\/v1)?\/*$/, '')),
);

/** What a flag may repeat, the file may give as a list or as one value. */
export function repeatable(item: v.GenericSchema<string>): v.GenericSchema<unknown, string[]> {
  return v.pipe(
    v.unknown(),
    v.transform((value) => (Array.isArray(value) ? value : [value])),
    v.array(item),
  );
}

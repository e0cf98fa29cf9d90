import type { Daemon } from '../daemon.ts';
import type { ProxyHooks } from './http.ts';

/** The daemon's token is added here, and so never reaches the page. */
export function swarmdHooks(daemon: Daemon): ProxyHooks {
  return {
    target: async () => {
      const { url, token } = await daemon.locate();
      return { url, headers: token ? { authorization: `Bearer ${token}` } : {} };
    },
  };
}

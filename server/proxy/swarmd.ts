import type { Daemon } from '../daemon.ts';
import type { ForwardedAnswer, HttpBackend } from './http.ts';
import { SWARMD_ROUTES } from './routes.ts';

/** The Swarm daemon. Its token is added here, and so never reaches the page. */
export function swarmdBackend(
  daemon: Daemon,
  onAnswer: (answer: ForwardedAnswer) => void,
): HttpBackend {
  return {
    routes: SWARMD_ROUTES,

    target: async () => {
      const { url, token } = await daemon.locate();
      return { url, headers: token ? { authorization: `Bearer ${token}` } : {} };
    },

    unreachable: (url, cause) =>
      `Cannot reach the Swarm daemon at ${url} (${cause}). Start it, or give its address with --swarmd.`,

    // While someone is watching, the daemon keeps a permission prompt from the terminal.
    writingParameters: ['watching'],
    onAnswer,
  };
}

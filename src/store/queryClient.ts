import { QueryClient } from '@tanstack/react-query';

/**
 * `always`, because the backends are often on this machine, and because an action must fail now
 * and not be sent by itself when the network returns.
 */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: false },
    mutations: { networkMode: 'always', retry: false },
  },
});

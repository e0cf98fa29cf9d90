import { type ComponentType, lazy } from 'react';

/**
 * `lazy`, for a part that may use queries or mutations. TanStack Query is not in the first view's
 * script: it is fetched alongside the first such part.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  return lazy(async () => {
    const [part, { withQueries }] = await Promise.all([load(), import('./withQueries.tsx')]);
    return { default: withQueries(part) };
  });
}

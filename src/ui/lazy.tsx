import * as React from 'react';
import { create } from 'zustand';

/*
 * React keeps a fallback on screen for 300 ms, even if the code that it stands for comes in 20. It
 * does not hold back an ordinary render, so these two make one when the code is there.
 */

const useLoads = create(() => 0);

export const lazy: typeof React.lazy = (load) =>
  React.lazy(() => load().finally(() => setTimeout(() => useLoads.setState((n) => n + 1, true))));

export function Suspense(props: React.SuspenseProps): React.ReactNode {
  useLoads();
  return <React.Suspense {...props} />;
}

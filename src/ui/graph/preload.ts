/** Fetches the canvas and starts the layout worker, ahead of need or of going offline. */
export function preloadGraph(): void {
  // A failure shows when a graph is drawn, which is where it matters.
  load().catch(() => {});
}

async function load(): Promise<void> {
  const [{ placeInWorker }, { emptyLayout }] = await Promise.all([
    import('./layout/client.ts'),
    import('./layout/geometry.ts'),
    import('./canvas/Canvas.tsx'),
  ]);

  await placeInWorker({ nodes: [], edges: [], pinned: emptyLayout(), aspect: 1 });
}

const MARK = /mark (\d+)\./g;

export interface Sightings {
  /** Each event's serial number, with when it was first in the DOM, in epoch ms. */
  marks: [number, number][];
  longTasks: number;
}

const seenAt = new Map<number, number>();
let longTasks = 0;

const tasks = new PerformanceObserver((list) => {
  longTasks += list.getEntries().length;
});

const mutations = new MutationObserver((records) => {
  const now = performance.timeOrigin + performance.now();

  for (const { type, target, addedNodes } of records) {
    for (const node of type === 'characterData' ? [target] : addedNodes) {
      for (const [, serial] of node.textContent?.matchAll(MARK) ?? []) {
        if (!seenAt.has(Number(serial))) seenAt.set(Number(serial), now);
      }
    }
  }
});

export function watchMarks(): void {
  mutations.observe(document, { subtree: true, childList: true, characterData: true });
  tasks.observe({ type: 'longtask' });
}

export function stopWatchingMarks(): Sightings {
  mutations.disconnect();
  tasks.disconnect();

  return { marks: [...seenAt], longTasks };
}

export interface Frames {
  perSecond: number;
  mostNodes: number;
}

const nodes = document.getElementsByClassName('react-flow__node');

let request = 0;
let times: number[] = [];
let mostNodes = 0;

export function watchFrames(): void {
  times = [];
  mostNodes = 0;
  request = requestAnimationFrame(count);
}

export function stopWatchingFrames(): Frames {
  cancelAnimationFrame(request);

  const seconds = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 1000;
  return { perSecond: (times.length - 1) / seconds, mostNodes };
}

function count(time: number): void {
  times.push(time);
  mostNodes = Math.max(mostNodes, nodes.length);
  request = requestAnimationFrame(count);
}

/** What counts as the page's answer to an input. */
export interface Answer {
  input: 'keydown' | 'wheel' | 'click' | 'input';
  /** The list has changed its length or its place; an element is there; or else the next frame. */
  until?: 'list' | { selector: string };
}

const PATIENCE_MS = 60_000;

let answer = Promise.resolve(Number.NaN);
let listBefore = '';

/** The time runs from when the browser had the input, so it includes any wait for the page. */
export function expectAnswer({ input, until }: Answer): void {
  answer = new Promise((resolve, reject) => {
    function follow({ timeStamp }: Event): void {
      untilAnswered(until).then((drawnAt) => resolve(drawnAt - timeStamp), reject);
    }

    addEventListener(input, follow, { capture: true, once: true, passive: true });
  });

  listBefore = describeList();
}

export function answered(): Promise<number> {
  return answer;
}

/** When an element was first drawn, in ms since the page began to load. */
export function shown(selector: string): Promise<number> {
  return drawnOnce(() => document.querySelector(selector) !== null, selector);
}

function untilAnswered(until: Answer['until']): Promise<number> {
  if (until === undefined) return drawn();
  if (until === 'list') return drawnOnce(() => describeList() !== listBefore, 'A new list');

  return shown(until.selector);
}

function describeList(): string {
  const first = document.querySelector('main [aria-posinset]');
  return `${first?.ariaPosInSet} of ${first?.ariaSetSize}`;
}

function drawnOnce(isMet: () => boolean, what: string): Promise<number> {
  return new Promise((resolve, reject) => {
    const observer = new MutationObserver(check);
    const timer = setTimeout(() => reject(new Error(`${what} never came.`)), PATIENCE_MS);

    function check(): void {
      if (!isMet()) return;

      observer.disconnect();
      clearTimeout(timer);
      resolve(drawn());
    }

    observer.observe(document, { subtree: true, childList: true, attributes: true });
    check();
  });
}

/** A message that is posted from a frame's callback arrives after that frame has been painted. */
function drawn(): Promise<number> {
  if (document.hidden) return Promise.resolve(performance.now());

  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();

    port1.onmessage = () => resolve(performance.now());
    requestAnimationFrame(() => port2.postMessage(null));
  });
}

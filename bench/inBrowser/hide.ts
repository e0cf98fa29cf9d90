/**
 * An automated tab is always visible, so this plays a hidden one: the page is told so, and is given
 * no frames. Returns the way to show it again.
 */
export function hide(): () => void {
  const { requestAnimationFrame } = window;
  const waiting: FrameRequestCallback[] = [];

  window.requestAnimationFrame = (callback) => waiting.push(callback);
  setHidden(true);

  return () => {
    window.requestAnimationFrame = requestAnimationFrame;
    for (const callback of waiting) requestAnimationFrame(callback);
    setHidden(false);
  };
}

function setHidden(hidden: boolean): void {
  Object.defineProperties(document, {
    hidden: { value: hidden, configurable: true },
    visibilityState: { value: hidden ? 'hidden' : 'visible', configurable: true },
  });

  document.dispatchEvent(new Event('visibilitychange'));
}

import type { EngineClient } from '../engine/client.ts';

/** Well within the engine's lease on a tab's attention. */
const RENEW_MS = 3000;

/** Tells the engine when this tab is looked at, sleeps, wakes and goes. */
export function reportLifecycle(engine: EngineClient): void {
  const report = (): void => {
    void engine.setAttention({ visible: !document.hidden, focused: document.hasFocus() });
  };

  report();
  setInterval(report, RENEW_MS);
  addEventListener('focus', report);
  addEventListener('blur', report);
  document.addEventListener('visibilitychange', report);

  addEventListener('online', () => void engine.wake());
  document.addEventListener('resume', () => void engine.wake());

  addEventListener('pagehide', () => void engine.close());
  addEventListener('pageshow', (event) => {
    // A page back from the browser's back-forward cache has left the engine.
    if (event.persisted) location.reload();
  });
}

/** The worker's side of `startWorker`: each message gets one reply, which may be an error. */
export function serve<Question>(answer: (question: Question) => Promise<unknown>): void {
  addEventListener('connect', (event) => {
    const port = event instanceof MessageEvent ? event.ports[0] : undefined;
    if (!port) return;

    port.onmessage = async ({ data }) => {
      port.postMessage(await answer(data).catch((error: unknown) => error));
    };
  });
}

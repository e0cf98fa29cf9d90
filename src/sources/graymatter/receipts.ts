import type { BusEvent, Input } from './input.ts';
import type { BusContext } from './link/context.ts';

/**
 * Checks the receipt in an answer before the reducer sees it. Checking takes a moment, and events
 * that arrive meanwhile wait their turn, or a start could overtake its approval.
 */
export function checkingReceipts(context: BusContext): BusContext['emit'] {
  const { trustedConsoles } = context.config.guardrails;
  let waiting = 0;
  let queue = Promise.resolve();

  return (input: Input, arrivedAt = context.now()) => {
    if (input.kind !== 'event') return context.emit(input, arrivedAt);

    const isSigned = trustedConsoles.length > 0 && input.seq === undefined && input.answer?.receipt;
    if (!isSigned && waiting === 0) return context.emit(input, arrivedAt);

    waiting += 1;

    queue = queue.then(async () => {
      const event = isSigned ? await withCheckedReceipt(input, trustedConsoles) : input;

      waiting -= 1;
      context.emit(event, arrivedAt);
    });

    return true;
  };
}

/** Where the library cannot load, or there is no WebCrypto, the answer stays unverified. */
async function withCheckedReceipt(event: BusEvent, keys: string[]): Promise<BusEvent> {
  const verified = await import('../../protocol/receipt.ts').then(
    ({ readReceipt }) => readReceipt(event.answer?.receipt ?? '', keys),
    () => undefined,
  );

  return { ...event, answer: { ...event.answer, verified } };
}

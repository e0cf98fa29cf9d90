import type { Browser, CDPSession } from '@playwright/test';
import * as v from 'valibot';

/** What Playwright does not offer: a look into workers and processes. */

const replySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ id: v.optional(v.number()), result: v.optional(v.unknown()) }),
);

const heapSchema = v.object({
  usedSize: v.number(),
  embedderHeapUsedSize: v.number(),
  backingStorageSize: v.number(),
});

export type TargetType = 'page' | 'shared_worker' | 'worker';

export async function targetsOf(browser: Browser, type: TargetType): Promise<string[]> {
  const { targetInfos } = await withSession(browser, (it) => it.send('Target.getTargets'));
  return targetInfos.filter((info) => info.type === type).map((info) => info.targetId);
}

/** What a full collection leaves: script objects, the DOM, and strings and buffers held outside. */
export async function heapMegabytes(browser: Browser, type: TargetType): Promise<number> {
  let bytes = 0;

  for (const targetId of await targetsOf(browser, type)) {
    await ask(browser, targetId, 'HeapProfiler.collectGarbage');
    const heap = v.parse(heapSchema, await ask(browser, targetId, 'Runtime.getHeapUsage'));

    bytes += heap.usedSize + heap.embedderHeapUsedSize + heap.backingStorageSize;
  }

  return bytes / 1e6;
}

/** Processor time so far of pages and workers, with their collectors and compilers. */
export async function rendererCpuMs(browser: Browser): Promise<number> {
  const { processInfo } = await withSession(browser, (it) => it.send('SystemInfo.getProcessInfo'));

  return processInfo
    .filter(({ type }) => type === 'renderer')
    .reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
}

function ask(browser: Browser, targetId: string, method: string): Promise<unknown> {
  return withSession(browser, async (session) => {
    const { sessionId } = await session.send('Target.attachToTarget', { targetId });

    const reply = new Promise((resolve) => {
      session.on('Target.receivedMessageFromTarget', ({ message }) => {
        const { id, result } = v.parse(replySchema, message);
        if (id === 1) resolve(result);
      });
    });

    const message = JSON.stringify({ id: 1, method });
    await session.send('Target.sendMessageToTarget', { sessionId, message });

    return reply;
  });
}

async function withSession<Result>(
  browser: Browser,
  use: (session: CDPSession) => Promise<Result>,
): Promise<Result> {
  const session = await browser.newBrowserCDPSession();
  return use(session).finally(() => session.detach());
}

import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CONFIRM_WITHIN_MS } from '../../model/decision.ts';
import { AnswerTracker } from './answerTracker.ts';
import { BoundedMap, excess } from './boundedMap.ts';
import { Poller } from './poller.ts';
import { RetryLoop, retryDelayMs } from './retry.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const sleep = (ms) => new Promise<void>((resolve) => setTimeout(resolve, ms));

describe('the poller', () => {
  function slowPoller(minPauseMs) {
    const starts: number[] = [];

    async function task() {
      starts.push(Date.now());
      await sleep(100);
    }

    return { starts, poller: new Poller(1000, task, minPauseMs) };
  }

  it('waits an interval after each run, until it is stopped', async () => {
    const { starts, poller } = slowPoller(0);

    poller.start();
    await pass(2150);
    poller.stop();
    await pass(5000);

    expect(starts).toEqual([1000, 2100]);
  });

  it('answers any number of requests during a run with one more, after the pause', async () => {
    const { starts, poller } = slowPoller(250);

    poller.start();
    void poller.run();
    await pass(50);

    const finished = Promise.all([poller.run(), poller.run()]).then(() => Date.now());
    await pass(1500);

    expect(starts).toEqual([0, 350, 1450]);
    expect(await finished).toBe(450);
  });
});

describe('the retry loop', () => {
  it('doubles its delay up to ten seconds, with jitter of up to half', () => {
    expect([0, 1, 2, 99].map((n) => retryDelayMs(n, () => 1))).toEqual([250, 500, 1000, 10_000]);
    expect(retryDelayMs(1, () => 0)).toBe(250);
  });

  it('counts failures until it is reset', () => {
    const retry = new RetryLoop(() => {});
    const delayMs = vi.fn((_failures) => 10);

    for (const keep of [9, 9, 1, 0, 0]) {
      retry.backOff(delayMs);
      retry.reset(keep);
    }

    expect(delayMs.mock.calls.flat()).toEqual([0, 1, 2, 1, 0]);
  });

  it('keeps only the latest try, and none once cancelled', async () => {
    const tries: number[] = [];
    const retry = new RetryLoop(() => tries.push(Date.now()));

    retry.retryIn(10);
    retry.retryIn(20);
    await pass(100);
    expect(retry.isWaiting).toBe(false);

    retry.backOff();
    retry.cancel();
    await pass(20_000);

    expect(tries).toEqual([20]);
  });
});

describe('the answer tracker', () => {
  it('counts an answer as being sent until the send settles, even by failing', async () => {
    const tracker = new AnswerTracker();
    const sent = tracker.track('a', () => Promise.reject(new Error('cut')));

    expect([tracker.isSending('a'), tracker.isSending('b')]).toEqual([true, false]);
    await expect(sent).rejects.toThrow('cut');
    expect(tracker.isSending('a')).toBe(false);
  });

  it('times out from the latest send, and not after closing', async () => {
    const tracker = new AnswerTracker();
    const timeouts: number[] = [];
    const start = () => tracker.startAckTimeout('a', () => timeouts.push(Date.now()));

    start();
    await pass(500);
    start();
    await pass(CONFIRM_WITHIN_MS);
    start();
    tracker.close();
    await pass(CONFIRM_WITHIN_MS);

    expect(timeouts).toEqual([500 + CONFIRM_WITHIN_MS]);
  });
});

describe('caps', () => {
  it('a full map drops the entries that were set longest ago', () => {
    const evicted: string[] = [];
    const map = new BoundedMap<string, number>(2, (key) => evicted.push(key));

    for (const key of ['a', 'b', 'a', 'c']) map.set(key, 1);

    expect(evicted).toEqual(['b']);
    expect(map.size).toBe(2);
  });

  it('the excess of a list is what sorts first', () => {
    expect(excess([3, 1, 4, 2], 2, (a, b) => a - b)).toEqual([1, 2]);
    expect(excess([3, 1], 2, (a, b) => a - b)).toEqual([]);
  });
});

import { expect, it, onTestFinished, vi } from 'vitest';
import { startGrayMatter } from '../../../mock-server/index.ts';
import { testConfig } from '../../../src/model/testing/harness.ts';
import { busStoreForTest } from '../../decisions/testing/busStore.ts';
import { until } from '../../testing/requests.ts';
import { keep } from '../../testing/scratch.ts';
import { ApprovalClient } from './client.ts';
import { ApprovalPoller } from './poller.ts';

it('keeps a slow server’s older reading from replacing another server’s newer one', async () => {
  const bus = await keep(startGrayMatter());
  const { store, all } = await busStoreForTest();
  const config = testConfig({ graymatter: {} });
  const { id } = bus.approvals.open({ instruction: 'the first' });

  const [slow, quick] = [1, 2].map(
    () => new ApprovalClient({ url: bus.url, config, bus: config.graymatter }, bus.tokenFor()),
  );

  function poll(client) {
    const poller = new ApprovalPoller(store, client);
    onTestFinished(() => poller.close());
  }

  // It asks for the agents after it has read the approval, and before it stores that.
  let resume: (agents: unknown) => void;
  vi.spyOn(slow, 'agents').mockImplementationOnce(
    () =>
      new Promise((resolve) => {
        resume = resolve;
      }),
  );

  poll(slow);
  await until(() => expect(slow.agents).toHaveBeenCalled());

  bus.approvals.amend(id, { instruction: 'the second' });
  poll(quick);
  await until(async () => expect(await all()).toHaveLength(1));

  const change = vi.spyOn(store, 'change');
  resume(new Map());
  await until(() => expect(change).toHaveResolved());

  expect((await all()).map(({ card }) => JSON.stringify(card))).toEqual([
    expect.stringContaining('the second'),
  ]);
});

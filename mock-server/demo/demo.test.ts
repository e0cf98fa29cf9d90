import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startDemo } from '../index.ts';
import { kept, restClient } from '../testing/clients.ts';

/* The bus agents need a server, so they are tested in server/demo. */

async function daemonOf(options = {}) {
  const demo = await kept(startDemo(options));
  return restClient(demo.swarmdUrl, demo.swarmdToken);
}

describe("the demo's daemon", () => {
  it.each(['0.5', 'newest'])('opens with a run waiting, as version %s', async (daemonVersion) => {
    const daemon = await daemonOf({ daemonVersion });
    expect((await daemon('GET /v1/runs')).body[0].pending).toHaveLength(1);
  });

  it('has a run act on a denial and its reason', async () => {
    const daemon = await daemonOf();
    const [run] = (await daemon('GET /v1/runs')).body;

    const route = `POST /v1/runs/${run.id}/permissions/${run.pending[0].requestId}`;
    await daemon(route, { allow: false, message: 'Open a pull request' });

    const { turns } = (await daemon(`GET /v1/sessions/${run.sessionId}/events`)).body;
    expect(turns.at(-1).text).toContain('Open a pull request');
  });

  it('still has a short queue after half an hour alone', async () => {
    const errors = vi.spyOn(console, 'error');
    onTestFinished(() => errors.mockRestore());

    const daemon = await daemonOf({ speed: 600 });
    await new Promise((resolve) => setTimeout(resolve, (30 * 60_000) / 600));

    const state = (await daemon('GET /v1/state')).body;

    expect(state.questions).toHaveLength(1);
    expect(state.openIncidents).toBeLessThanOrEqual(9);
    expect((await daemon('GET /v1/runs')).body.length).toBeLessThanOrEqual(1);
    expect(errors).not.toHaveBeenCalled();
  });
});

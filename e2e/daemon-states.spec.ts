import { test } from './support/decisions.ts';
import { expect } from './support/index.ts';
import { navigate, openView } from './support/page.ts';

const TRANSCRIPT = /^GET \/v1\/sessions\//;

test('each of the daemon’s views says when it is loading, empty, unreadable or out of touch', async ({
  page,
  withDaemon,
}) => {
  const { daemon, deck } = await withDaemon();
  const expectText = (text: string) => expect(page.getByText(text)).toBeVisible();

  const releaseState = daemon.holdRoute(/^GET \/v1\/(state|events)/);
  const releaseTranscript = daemon.holdRoute(TRANSCRIPT);
  daemon.failRoute('GET /v1/incidents', { body: { error: 'database is locked' } });

  await test.step('loading', async () => {
    await page.goto(deck.at('sessions'));
    await expectText('Loading the sessions');

    await navigate(page, '/workspace');
    await expectText('Loading the workspace');

    await navigate(page, '/fleet/nobody');
    await expectText('Loading agents');
  });

  await test.step('empty', async () => {
    releaseState();
    await expectText('No agent has reported its status yet');
    await expect(page.getByRole('region', { name: 'Agent' })).toContainText(
      'No agent is known as nobody',
    );

    await openView(page, 'Workspace');
    await expectText('No task has been claimed');
    await expectText('recorded no turns');
    await expectText('Could not read the incidents. database is locked');
    await expectText('open incidents: unknown');

    await openView(page, 'Sessions');
    await expectText('No sessions yet');
  });

  await test.step('a transcript that is loading, unknown or unreadable', async () => {
    await navigate(page, '/sessions/nobody');
    await expectText('Loading the transcript');

    releaseTranscript();
    await expectText('No session with this id is known');

    daemon.failRoute(TRANSCRIPT, { body: { error: 'database is locked' } });
    await navigate(page, '/sessions/another');
    await expect(page.getByRole('alert').filter({ hasText: 'transcript' })).toContainText(
      'database is locked',
    );
  });

  await test.step('out of touch', async () => {
    await openView(page, 'Sessions');
    daemon.session();
    await expect(page.locator('[data-session]')).toHaveAttribute('data-state', 'active');

    await daemon.stop();
    await expect(page.locator('[data-session]')).toHaveAttribute('data-state', 'unknown');
    await expectText('The daemon is not connected');

    await page.goto(deck.at('workspace'));
    await expectText('Could not read the workspace');
  });
});

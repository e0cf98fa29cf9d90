import { events, startGrayMatter } from '../mock-server/index.ts';
import { expect, expectAccessible, expectLink, test } from './support/index.ts';
import { downloaded, LAPTOP } from './support/page.ts';

test('the past is marked and read-only, while new requests still count', async ({
  page,
  serve,
  keep,
}) => {
  const bus = await keep(startGrayMatter());
  await page.goto((await serve({ graymatter: bus.url })).at('decisions'));
  await expectLink(page, 'graymatter');

  const card = page.locator('[data-decision="first"]');
  bus.publish(events.deployRequest({ correlationId: 'first' }));
  await expect(card.getByRole('button', { name: 'Approve' })).toBeVisible();

  // The slider moves by seconds, and needs a place between its ends.
  await page.waitForTimeout(2000);
  await page.getByRole('button', { name: 'Rewind' }).click();
  await expect(page.getByText('The past, read-only')).toBeVisible();
  await expect(card).toHaveAttribute('data-state', 'pending');
  await expect(page.getByRole('button', { name: 'Approve' })).toHaveCount(0);
  await expectAccessible(page);

  bus.publish(events.deployRequest({ correlationId: 'second' }));
  await expect(page.locator('[data-open-decisions]')).toHaveAttribute('data-open-decisions', '2');
  await expect(page.locator('[data-decision="second"]')).toHaveCount(0);

  await page.getByRole('slider', { name: 'Moment' }).press('Home');
  await expect(card).toHaveCount(0);

  await page.getByRole('button', { name: 'Play' }).click();
  await expect(card).toBeVisible();

  await test.step('an export covers what was just watched', async () => {
    const bar = page.getByRole('region', { name: 'Time travel' });
    const moment = page.getByRole('slider', { name: 'Moment' });

    await moment.press('Home');
    await expect(card).toHaveCount(0);
    const start = await moment.getAttribute('aria-valuetext');

    await moment.press('ArrowRight');
    await expect(bar.locator('time')).not.toHaveText(start);
    await bar.getByRole('button', { name: 'Export' }).click();
    await expect(page.getByLabel('from')).toHaveValue(start.replace(' ', 'T').replace(/:00$/, ''));
    await page.keyboard.press('Escape');
  });

  await page.getByRole('button', { name: 'Return to live' }).click();
  await expect(page.getByRole('button', { name: 'Approve' })).toHaveCount(2);
});

test('a recording dropped on a console with no backend can be studied', async ({
  page,
  serve,
  keep,
  openBrowser,
}) => {
  const bus = await keep(startGrayMatter());
  const deck = await serve({ graymatter: bus.url });
  await page.goto(deck.at('decisions'));
  await expectLink(page, 'graymatter');

  const command = 'deploy --token=PLANTED-0123456789';
  bus.publish(events.deployRequest({ correlationId: 'recorded', data: { command } }));
  await expect(page.locator('[data-decision="recorded"]')).toBeVisible();

  bus.cut();
  await expect(page.getByRole('contentinfo')).toContainText('1 gap');

  await page.setViewportSize({ width: 390, height: 844 });
  await expect(page.getByRole('contentinfo').getByText('1 gap').first()).toBeInViewport({
    ratio: 1,
  });
  await page.setViewportSize(LAPTOP);

  await page.getByRole('button', { name: 'Rewind' }).click();
  await page
    .getByRole('region', { name: 'Time travel' })
    .getByRole('button', { name: 'Export' })
    .click();

  const recording = await downloaded(page, 'Save');
  expect(recording).not.toContain('PLANTED');

  const student = await openBrowser();
  await student.route('**/config.json', (route) => route.fulfill({ json: {} }));
  await student.goto(deck.at(''));
  await expect(student.getByText('Nothing is connected')).toBeVisible();

  const drop = (text: string, fileName = 'Morning.JSONL') =>
    student.evaluate(
      ([content, name]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], name));
        document.body.dispatchEvent(
          new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }),
        );
      },
      [text, fileName],
    );

  await drop('{"not": "a recording"}');
  await expect(student.getByRole('dialog')).toContainText('not a Swarmdeck recording');
  await student.keyboard.press('Escape');

  await drop(recording);
  await expect(student.getByText('Recording, read-only')).toBeVisible();
  await expect(student.getByText(/has 1 gap|is in a gap/)).toBeVisible();
  await expect(student.locator('[data-agent="codex-01"]')).toHaveAttribute(
    'data-presence',
    'online',
  );

  await student.locator('[data-decision="recorded"]').getByRole('link').click();
  await expect(student.locator('article[data-decision]')).toContainText('deploy --token=');

  await student.getByLabel('Speed').selectOption('1');
  await student.getByRole('button', { name: 'Play' }).click();
  await drop(recording, 'evening.jsonl');
  await expect(student.getByText('evening.jsonl')).toBeVisible();
  await expect(student.getByLabel('Speed')).toHaveValue('10');

  await student.reload();
  await expect(student.getByRole('alert')).toContainText('closed the recording evening.jsonl');
});

import { startDaemon, startGrayMatter } from '../../mock-server/index.ts';
import { startRelay } from '../../mock-server/nostr/index.ts';
import { sayOnBus, sayOnRelay, sayToDaemon } from './awkward.ts';
import { test as base, expect } from './index.ts';
import { LAPTOP, navigate } from './page.ts';

/** Each screen's route, and something on it that comes last. */
const screensWith = (threadId: string) => ({
  overview: ['/', '[data-activity]'],
  decisions: ['/decisions', '[data-decision][data-source="swarmd"]'],
  deploys: ['/deploys', 'main code'],
  fleet: ['/fleet', '[data-agent="sample"]'],
  topology: ['/fleet?tab=topology', '.react-flow__node'],
  agent: ['/fleet/graymatter%3Asample-01', '[data-activity]'],
  tasks: ['/tasks', '.react-flow__node'],
  task: ['/tasks/graymatter%3Asample', '[data-activity]'],
  sessions: ['/sessions', '[data-session]'],
  session: ['/sessions/sample', '[data-lane]'],
  workspace: ['/workspace', '.uplot'],
  threads: ['/threads', '[data-thread]'],
  thread: [`/threads/${threadId}`, '.react-flow__node'],
  proofs: ['/proofs', 'textarea'],
  activity: ['/activity', '[data-activity]'],
  settings: ['/settings', 'textarea'],
});

type Screen = keyof ReturnType<typeof screensWith>;

export const SCREENS = Object.keys(screensWith('')) as Screen[];

interface Fixtures {
  /** Fills all three sources with one text, and gives the way to each screen, on a laptop. */
  tour: (text: string) => Promise<(screen: Screen) => Promise<void>>;
}

export const test = base.extend<Fixtures>({
  tour: ({ page, keep, serve }, use) =>
    use(async (text) => {
      const bus = await keep(startGrayMatter());
      const daemon = await keep(startDaemon({ version: 'newest' }));
      const relay = await keep(startRelay());

      sayToDaemon(daemon, 'sample', text);
      const screens = screensWith(sayOnRelay(relay, 'sample', text));

      const deck = await serve({
        graymatter: bus.url,
        swarmd: daemon.url,
        relay: relay.url,
        env: { SWARMDECK_SWARMD_TOKEN: daemon.token },
      });

      await page.goto(deck.at('nowhere'));
      await bus.subscribed();
      sayOnBus(bus, 'sample', text);
      await expect(page.locator('[data-open-decisions="2"]')).toBeVisible();

      return async (screen) => {
        const [route, last] = screens[screen];

        // By way of an empty view, so that nothing of the last screen is taken for this one.
        await navigate(page, '/nowhere');
        await page.setViewportSize(LAPTOP);
        await navigate(page, route);
        await page.locator(last).first().waitFor();
      };
    }),
});

import { agentControls } from './asks/controls.ts';
import { backdate, type Database } from './database.ts';
import { addSpend, priceOf } from './spend.ts';
import { type ProjectControls, projectControls } from './workspace/controls.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
const SPEND_DAYS = 21;

/** Runs one step of a past session, a few seconds after the one before. */
type Step = <Result>(act: () => Result) => Result;

function stepsFrom(db: Database, minutesAgo: number): Step {
  let at = db.now() - minutesAgo * MINUTE_MS;
  let count = 0;

  return (act) => {
    count += 1;
    at += 2_000 + ((count * 3_700) % 9_000);
    return backdate(db, at, act);
  };
}

/** A morning's work on two projects, with something in every list and no open ask. */
export function seed(db: Database): void {
  const storefront = projectControls(db, 'storefront');
  const payments = projectControls(db, 'payments-api');

  seedSpend(db, [storefront.id, payments.id]);
  seedBacklog(storefront, payments);
  seedHoldings(stepsFrom(db, 40), storefront, payments);
  seedDocsSession(db, stepsFrom(db, 32));
  seedUnpricedSession(db, stepsFrom(db, 20));
  seedOutcomes(stepsFrom(db, 14), storefront, payments);
  seedFlakyTestSession(db, stepsFrom(db, 6));
}

function seedSpend(db: Database, projectIds: string[]): void {
  const models = ['claude-sonnet-4-5', 'claude-opus-4-5', 'claude-haiku-4-5'];

  for (let daysAgo = SPEND_DAYS; daysAgo > 0; daysAgo -= 1) {
    const date = new Date(db.now() - daysAgo * DAY_MS);
    const isWeekend = date.getUTCDay() % 6 === 0;

    for (const [index, projectId] of projectIds.entries()) {
      const turnCount = Math.round(
        (60 + ((daysAgo * 37) % 55)) / (index + 1) / (isWeekend ? 5 : 1),
      );

      for (let count = 0; count < turnCount; count += 1) {
        const model = models[(count % 5) % 3] ?? '';
        const tokens = {
          input: 1_200,
          output: 520,
          cacheWrite: 5_000,
          cacheRead: 61_000,
          thinking: 0,
        };
        const turn = { ...tokens, model, ts: date.toISOString(), costUsd: priceOf(model, tokens) };
        addSpend(db, { projectId, agent: 'claude-code' }, turn);
      }
    }
  }
}

function seedBacklog(storefront: ProjectControls, payments: ProjectControls): void {
  const milestone = 'Release 4.14';

  storefront.requireGates('tests', 'review');
  storefront.task({ id: 'SHOP-201', title: 'Cart service client', status: 'done', milestone });
  storefront.task({
    id: 'SHOP-204',
    title: 'Guest checkout',
    status: 'active',
    depends: ['SHOP-201'],
    milestone,
  });
  storefront.task({ id: 'SHOP-207', title: 'Saved addresses', depends: ['SHOP-204'], milestone });
  storefront.task({
    id: 'SHOP-209',
    title: 'Order history export',
    depends: ['SHOP-201'],
    milestone,
  });

  payments.requireGates('tests');
  payments.task({ id: 'PAY-88', title: 'Idempotent refunds', status: 'active' });
  payments.task({ id: 'PAY-91', title: 'Refund webhooks', depends: ['PAY-88'] });
}

function seedHoldings(step: Step, storefront: ProjectControls, payments: ProjectControls): void {
  step(() => storefront.claim({ task: 'SHOP-204', owner: 'checkout-agent', dirty: 3 }));
  step(() => payments.claim({ task: 'PAY-88', owner: 'refunds-agent' }));
  step(() => storefront.resource({ name: 'postgres', owner: 'checkout-agent', port: 5432 }));
  step(() =>
    storefront.resource({ name: 'staging-slot', owner: 'refunds-agent', projectId: null }),
  );
  step(() =>
    storefront.process({
      name: 'web',
      kind: 'serve',
      port: 3400,
      cmd: 'npm run dev',
      owner: 'checkout-agent',
    }),
  );

  const claim = step(() => storefront.claim({ task: 'SHOP-209', owner: 'export-agent', dirty: 2 }));
  step(() => storefront.orphan(claim));
}

function seedOutcomes(step: Step, storefront: ProjectControls, payments: ProjectControls): void {
  const tests = { gate: 'tests', rubric: 'The unit suite is green' };

  step(() =>
    storefront.gate({ ...tests, task: 'SHOP-204', verdict: 'pass', evidence: '312 passed' }),
  );
  step(() =>
    payments.gate({
      ...tests,
      task: 'PAY-88',
      verdict: 'fail',
      evidence: '2 failing: refunds.test.ts',
    }),
  );
  step(() =>
    storefront.handoff({
      task: 'SHOP-204',
      by: 'checkout-agent',
      done: 'The guest form and its validation',
      remaining: 'Error states for declined cards',
      files: ['src/checkout/GuestForm.tsx'],
      verify: 'npm test -- checkout',
    }),
  );

  step(() => storefront.pullRequest({ number: 409, title: 'Cache product thumbnails' }));
  step(() =>
    storefront.pullRequest({
      number: 412,
      title: 'Guest checkout',
      branch: 'task/SHOP-204',
      review: 'none',
    }),
  );
  step(() =>
    payments.pullRequest({
      number: 77,
      title: 'Idempotent refunds',
      branch: 'task/PAY-88',
      checks: 'fail',
    }),
  );
  step(() =>
    payments.pullRequest({
      number: 74,
      title: 'Rework ledger routing',
      review: 'changes',
      mergeable: false,
    }),
  );
}

function seedDocsSession(db: Database, step: Step): void {
  const session = step(() => agentControls(db).session({ title: 'Update the onboarding guide' }));
  const file_path = '/home/dev/storefront/docs/onboarding.md';

  step(() => session.prompt('Bring the onboarding guide up to date with the new cart service.'));
  step(() => session.say('The guide still describes the old cart. I will rewrite that section.'));
  const write = step(() => session.callTool('Write', { file_path, content: '# Onboarding\n' }));
  step(() => write.complete({ type: 'update', filePath: file_path }));
  step(() => session.say('The guide now covers the cart service and its local setup.'));
  step(() => session.endTurn());
  step(() => session.end());
}

/** Its model has no price, so its cost is unknown. */
function seedUnpricedSession(db: Database, step: Step): void {
  const session = step(() =>
    agentControls(db).session({
      project: 'payments-api',
      title: 'Audit the currency rounding',
      agent: 'codex',
      model: 'gpt-5-codex',
    }),
  );

  step(() =>
    session.prompt('Find every place where we round money, and list those that disagree.'),
  );
  const search = step(() => session.callTool('Grep', { pattern: 'Math\\.round|toFixed' }));
  step(() => search.complete({ numFiles: 2, filenames: ['src/refunds.ts', 'src/fees.ts'] }));
  step(() => session.say('Fees round half up, but refunds round half to even.'));
  step(() => session.endTurn());
}

/** It has a subagent, a clipped response and a refused call. */
function seedFlakyTestSession(db: Database, step: Step): void {
  const session = step(() =>
    agentControls(db).session({ title: 'Fix the flaky basket test', model: 'claude-opus-4-5' }),
  );
  const log = Array.from(
    { length: 200 },
    (_, line) => `✓ basket keeps its total (case ${line + 1})`,
  );

  step(() =>
    session.prompt('The basket test fails now and then on CI.\nFind out why, and fix it.'),
  );
  step(() => session.say('I will run it a number of times first.', { tools: ['Bash'] }));
  const tests = step(() =>
    session.callTool('Bash', { command: 'npm test -- basket --repeat 200' }),
  );
  step(() => tests.complete({ stdout: log.join('\n'), stderr: '' }));

  const delegation = step(() =>
    session.callTool('Agent', { description: 'Find timers in the basket' }),
  );
  const explorer = step(() => session.startSubagent('Explore'));
  const search = step(() => explorer.callTool('Grep', { pattern: 'setTimeout' }));
  step(() => search.complete({ numFiles: 1, filenames: ['src/basket/total.ts'] }));
  step(() => explorer.say('One timer debounces the total.', { model: 'claude-haiku-4-5' }));
  step(() => explorer.end());
  step(() => delegation.complete({ content: 'One timer debounces the total.' }));

  step(() => {
    const command = 'git checkout .';
    session.callTool('Bash', { command });
    projectControls(db).incident({
      sessionId: session.id,
      rule: 'destructive_git',
      action: 'deny',
      command,
      reason: 'Another session has uncommitted work in this checkout.',
    });
  });

  const edit = step(() =>
    session.callTool('Edit', {
      file_path: '/home/dev/storefront/src/basket/total.test.ts',
      old_string: 'await sleep(50);',
      new_string: 'await vi.runAllTimersAsync();',
    }),
  );
  step(() => edit.complete({ success: true }));
  step(() => session.say('The test raced a 50 ms debounce. It now uses a fake clock.'));
  step(() => session.endTurn());
}

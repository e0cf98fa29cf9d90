import type { ProjectControls } from '../workspace/controls.ts';
import type { Step } from './steps.ts';

export function seedBacklog(storefront: ProjectControls, payments: ProjectControls): void {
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

export function seedHoldings(
  step: Step,
  storefront: ProjectControls,
  payments: ProjectControls,
): void {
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

export function seedOutcomes(
  step: Step,
  storefront: ProjectControls,
  payments: ProjectControls,
): void {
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

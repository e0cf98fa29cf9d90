/** What a person asks of a coding agent, and the file and search that it leads to. */
export interface Job {
  prompt: string;
  pattern: string;
  file: string;
  before: string;
  after: string;
  finding: string;
}

export interface Terminal {
  project: string;
  title: string;
  model: string;
  jobs: readonly [Job, ...Job[]];
}

export const CHECKOUT_TERMINAL: Terminal = {
  project: 'storefront',
  title: 'Guest checkout',
  model: 'claude-opus-4-5',
  jobs: [
    {
      prompt: 'A declined card shows a blank page. Give it a proper error state.',
      pattern: 'card_declined',
      file: 'src/checkout/PaymentStep.tsx',
      before: 'if (error) return null;',
      after: 'if (error) return <Declined reason={error.code} />;',
      finding: 'The payment step renders nothing for any error.',
    },
    {
      prompt: 'Guests lose their basket when they go back a step. Keep it.',
      pattern: 'clearBasket',
      file: 'src/checkout/useCheckout.ts',
      before: 'useEffect(() => clearBasket, []);',
      after: 'onOrderPlaced(clearBasket);',
      finding: 'The basket is cleared whenever the checkout unmounts.',
    },
    {
      prompt: 'Postcodes with a space are refused. Accept them.',
      pattern: 'POSTCODE',
      file: 'src/checkout/address.ts',
      before: 'POSTCODE.test(value)',
      after: "POSTCODE.test(value.replaceAll(' ', ''))",
      finding: 'The pattern is tested against the text as it was typed.',
    },
  ],
};

export const REFUNDS_TERMINAL: Terminal = {
  project: 'payments-api',
  title: 'Idempotent refunds',
  model: 'claude-sonnet-4-5',
  jobs: [
    {
      prompt: 'A retried refund pays out twice. Make it idempotent.',
      pattern: 'createRefund',
      file: 'src/refunds.ts',
      before: 'provider.refund(charge)',
      after: 'provider.refund(charge, { idempotencyKey: refund.id })',
      finding: 'No idempotency key reaches the provider.',
    },
    {
      prompt: 'Partial refunds can add up to more than the charge. Stop that.',
      pattern: 'refundedTotal',
      file: 'src/limits.ts',
      before: 'amount <= charge.amount',
      after: 'amount <= charge.amount - charge.refundedTotal',
      finding: 'Each refund is checked against the whole charge.',
    },
  ],
};

/** Tasks for runs, each of which trips one of the daemon's rules. */
export const RISKY_RUNS = [
  {
    task: 'SHOP-212',
    prompt: 'Rebase the search branch on main',
    intent: 'The rebase went cleanly. The remote branch now needs replacing.',
    command: 'git push --force origin task/SHOP-212',
    rule: 'destructive_git',
    reason: 'A forced push can discard commits that others have added to this branch.',
  },
  {
    task: 'SHOP-215',
    prompt: 'Restart the dev server with the new proxy settings',
    intent: 'The old server still holds the port, so I will stop it first.',
    command: "pkill -f 'vite --port 3400'",
    rule: 'pattern_kill',
    reason: 'Killing by pattern can also hit the processes of other agents.',
  },
  {
    task: 'SHOP-218',
    prompt: 'Run the migrations against a fresh database',
    intent: 'Something is already listening on the database port.',
    command: 'lsof -ti:5432 | xargs kill',
    rule: 'protected_ports',
    reason: 'Port 5432 is protected, and another agent holds it.',
  },
] as const;

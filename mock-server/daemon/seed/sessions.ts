import { agentControls } from '../asks/controls.ts';
import type { Database } from '../database.ts';
import { projectControls } from '../workspace/controls.ts';
import type { Step } from './steps.ts';

export function seedDocsSession(db: Database, step: Step): void {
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
export function seedUnpricedSession(db: Database, step: Step): void {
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
export function seedFlakyTestSession(db: Database, step: Step): void {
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

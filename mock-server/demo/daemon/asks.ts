import type { Daemon } from '../../daemon/index.ts';
import type { SessionScript } from '../../daemon/sessionScript.ts';
import { MINUTE, type Scene, SECOND } from '../scene.ts';
import { RISKY_RUNS } from './jobs.ts';
import { say } from './work.ts';

/** A run's ask has no timeout, so an ignored run is stopped to make room for the next. */
const RUN_PATIENCE_MS = 15 * MINUTE;

/** Longer than the daemon's default of 30 s, for people who are still finding their way round. */
const HELD_PROMPT_MS = 2 * MINUTE;

export function runRiskyTasks(scene: Scene, daemon: Daemon): Promise<never> {
  const project = daemon.project();

  return scene.repeat(MINUTE, async (turn) => {
    const { task, prompt, intent, ...call } = RISKY_RUNS[turn % RISKY_RUNS.length] ?? RISKY_RUNS[0];

    project.task({ id: task, title: prompt, status: 'active' });
    const run = daemon.run({ task, prompt, owner: 'dispatcher' });
    say(scene, run, intent);

    const answer = await scene.within(
      RUN_PATIENCE_MS,
      daemon.askRunPermission({ run, ...call }).answer,
    );
    const isAllowed = answer?.result === 'allowed';

    if (run.isLive && answer) {
      const refusal = `I was told no (${answer.message ?? 'no reason given'}), so I stopped there.`;
      say(scene, run, isAllowed ? 'That went through, and the task is done.' : refusal);
      run.endTurn();
      await scene.wait(20 * SECOND);
    }

    run.end();
    project.task({ id: task, status: isAllowed ? 'done' : 'todo' });
    project.release(task);
  });
}

async function askInTerminal(scene: Scene, daemon: Daemon, session: SessionScript): Promise<void> {
  const ask = daemon.askInTerminal({
    session,
    command: "git add -A && git commit -m 'Upgrade the image library'",
    rule: 'shared_tree',
    reason: 'Another session works in this checkout, and its changes would be committed too.',
  });

  await scene.wait(45 * SECOND);
  ask.approveInTerminal();
}

async function askToEdit(daemon: Daemon, session: SessionScript): Promise<string> {
  const { result } = await daemon.askInteractive({
    session,
    tool: 'Edit',
    input: {
      file_path: '/home/dev/storefront/.github/workflows/ci.yml',
      old_string: '      node-version: 20\n      cache: npm\n',
      new_string: '      node-version: 22\n      cache: npm\n      check-latest: true\n',
    },
    reason: 'This file decides what runs in CI.',
    waitMs: HELD_PROMPT_MS,
  }).answer;

  return result === 'allowed' ? 'CI now runs on Node 22.' : 'I left the CI workflow as it was.';
}

async function askToChoose(daemon: Daemon, session: SessionScript): Promise<string> {
  const { answers } = await daemon.askForm({
    session,
    waitMs: HELD_PROMPT_MS,
    questions: [
      {
        header: 'Formats',
        question: 'Which formats should thumbnails be served in?',
        multiSelect: true,
        options: [
          { label: 'AVIF', description: 'The smallest, and the slowest to encode' },
          { label: 'WebP', description: 'Small, and works in every current browser' },
          { label: 'JPEG', description: 'For e-mail clients' },
        ],
      },
    ],
  }).answer;

  return `I will serve ${Object.values(answers ?? {})[0] ?? 'the same formats as before'}.`;
}

/** A terminal session that asks in each way that the daemon's version allows, one at a time. */
export function upgradeDependencies(
  scene: Scene,
  daemon: Daemon,
  isNewest: boolean,
): Promise<never> {
  return scene.repeat(4 * MINUTE, async () => {
    const session = daemon.session({ title: 'Upgrade the image pipeline' });
    session.prompt('Upgrade the image library, and whatever else that takes.');

    for (const ask of isNewest ? [askToEdit, askToChoose] : []) {
      say(scene, session, await ask(daemon, session));
      await scene.wait(MINUTE);
    }

    await askInTerminal(scene, daemon, session);
    say(scene, session, 'The upgrade is committed.');
    session.endTurn();
    session.end();
  });
}

/** A question never expires, so the next is asked only once this one has its answer. */
export function askAboutRetention(scene: Scene, daemon: Daemon): Promise<never> {
  return scene.repeat(10 * MINUTE, async () => {
    const session = daemon.session({ project: 'payments-api', title: 'Refund webhooks' });
    session.prompt('Store the refund webhooks so that we can replay them.');

    const { message } = await daemon.askQuestion({
      session,
      task: 'PAY-91',
      askedBy: 'refunds-agent',
      text: 'How long should we keep the raw webhook bodies? They hold billing addresses.',
      options: ['7 days', '30 days', 'Do not store them'],
    }).answer;

    say(scene, session, `Understood: ${message}. I have set that in the retention policy.`);
    session.endTurn();
    session.end();
  });
}

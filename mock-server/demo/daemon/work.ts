import type { Daemon } from '../../daemon/index.ts';
import type { RunScript } from '../../daemon/runs.ts';
import type { SessionScript } from '../../daemon/sessionScript.ts';
import { type Scene, SECOND } from '../scene.ts';
import type { Job, Terminal } from './jobs.ts';

const JOBS_A_SESSION = 6;

export function say(scene: Scene, agent: SessionScript, text: string, model?: string): void {
  const tokens = { output: scene.between(120, 900), cacheRead: scene.between(18_000, 90_000) };
  agent.say(text, { ...tokens, model });
}

async function runTool(
  scene: Scene,
  agent: SessionScript,
  tool: string,
  input: Record<string, unknown>,
  response: unknown,
): Promise<void> {
  const longestMs = tool === 'Bash' ? 25 * SECOND : SECOND;

  await scene.wait(SECOND, 3 * SECOND);
  const open = agent.callTool(tool, input);
  await scene.wait(longestMs * 0.3, longestMs);
  open.complete(response);
}

async function explore(scene: Scene, agent: SessionScript, job: Job): Promise<void> {
  const { pattern, file, finding } = job;
  const file_path = `${agent.session.cwd}/${file}`;
  const delegation = agent.callTool('Agent', { description: `Find the uses of ${pattern}` });
  const explorer = agent.startSubagent('Explore');

  await runTool(scene, explorer, 'Grep', { pattern }, { filenames: [file] });
  await runTool(scene, explorer, 'Read', { file_path }, { content: job.before });

  say(scene, explorer, finding, 'claude-haiku-4-5');
  explorer.end();
  delegation.complete({ content: finding });
}

async function doJob(scene: Scene, agent: SessionScript, job: Job): Promise<void> {
  agent.prompt(job.prompt);
  await scene.wait(2 * SECOND, 4 * SECOND);
  say(scene, agent, 'I will find where this is handled.');
  await explore(scene, agent, job);

  await scene.wait(3 * SECOND, 6 * SECOND);
  say(scene, agent, `${job.finding} I will change that and run the tests.`);

  const file_path = `${agent.session.cwd}/${job.file}`;
  const edit = { file_path, old_string: job.before, new_string: job.after };
  await runTool(scene, agent, 'Edit', edit, { success: true });

  const stdout = `${scene.between(300, 330)} tests passed`;
  await runTool(scene, agent, 'Bash', { command: 'npm test' }, { stdout, stderr: '' });

  say(scene, agent, `Fixed in ${job.file}. The tests pass.`);
  agent.endTurn();
}

/** A terminal where someone gives an agent one job after another. */
export function workInTerminal(scene: Scene, daemon: Daemon, terminal: Terminal): Promise<never> {
  const { jobs, ...fields } = terminal;
  const nextJob = scene.rotation(jobs);

  return scene.repeat(20 * SECOND, async () => {
    const agent = daemon.session(fields);

    for (let done = 0; done < JOBS_A_SESSION; done += 1) {
      await doJob(scene, agent, nextJob());
      await scene.wait(15 * SECOND, 45 * SECOND);
    }

    agent.end();
  });
}

/** The agent of a run that the operator starts or writes to. */
export async function answerOperator(scene: Scene, run: RunScript): Promise<void> {
  const call = run.callTool('Bash', { command: 'git status --short' });
  await scene.wait(2 * SECOND);
  if (!run.isLive) return;

  call.complete({ stdout: '', stderr: '' });
  say(scene, run, 'Noted. I am a scripted agent, so the worktree stays as it is.');
  run.endTurn();
}

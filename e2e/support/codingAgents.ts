import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, mkdir, symlink, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { launch, scratchHome } from './command.ts';
import type { TestServer } from './index.ts';

const PACKAGE = fileURLToPath(new URL('../coding-agents/', import.meta.url));

export const TOOLS_FOLDER = join(PACKAGE, 'node_modules', '.bin');

const UNSHARE = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin';

export type Machine = Awaited<ReturnType<typeof newMachine>>;

/** Someone's laptop: a home with a blank in its path, a project, and a token of its own. */
export async function newMachine(deck: TestServer, name: string, owner: string) {
  const scratch = await scratchHome();
  const home = join(scratch.path, `${owner} home`);
  const project = join(home, 'shop');
  const bin = join(scratch.path, 'bin');

  for (const folder of [project, bin, join(scratch.path, 'tmp')])
    await mkdir(folder, { recursive: true });
  await symlink(process.execPath, join(bin, 'node'));

  const reply = await fetch(deck.at('v1/agent-tokens'), {
    method: 'POST',
    body: JSON.stringify({ name, owner }),
  });
  const { token } = await reply.json();

  // The pinned copies come first, so that no other copy of either tool is ever run.
  const PATH = `${TOOLS_FOLDER}:${bin}:${SYSTEM_PATH}`;
  const env = { HOME: home, TMPDIR: join(scratch.path, 'tmp'), PATH };

  const swarmdeck = (args: string[], more = {}) =>
    launch(args, { cwd: project, env: { ...env, ...more } }).ended;

  return {
    home,
    project,
    token,
    env,
    swarmdeck,
    close: scratch.close,

    connect: (...args: string[]) =>
      swarmdeck(['connect', ...args, '--yes'], {
        SWARMDECK_URL: deck.localUrl,
        SWARMDECK_TOKEN: token,
      }),
  };
}

interface Servers {
  deck: TestServer;
  model: { url: string };
}

export function runClaude(machine: Machine, servers: Servers, prompt: string) {
  return runConfined(machine, servers, ['claude', '-p', prompt, '--permission-mode', 'default'], {
    ANTHROPIC_BASE_URL: servers.model.url,
    ANTHROPIC_API_KEY: 'none',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
  });
}

export function runCodex(machine: Machine, servers: Servers, prompt: string) {
  const command = ['codex', 'exec', '--skip-git-repo-check', '-s', 'read-only', prompt];
  return runConfined(machine, servers, command, { SCRIPTED_KEY: 'none' });
}

/** Codex offers its patch tool only to a model whose name it knows. */
export async function configureCodex({ home }: Machine, model: { url: string }) {
  const lines = [
    'model = "gpt-5.5"',
    'model_provider = "scripted"',
    'approval_policy = "on-request"',
    'check_for_update_on_startup = false',
    'analytics.enabled = false',
    'feedback.enabled = false',
    'features = { plugins = false, apps = false }',
    '[model_providers.scripted]',
    'name = "scripted"',
    `base_url = "${model.url}/v1"`,
    'env_key = "SCRIPTED_KEY"',
    'wire_api = "responses"',
  ];

  await mkdir(join(home, '.codex'), { recursive: true });
  await writeFile(join(home, '.codex', 'config.toml'), `${lines.join('\n')}\n`);
}

/** What a person does in Codex's own screen, and the product never does. */
export async function trustCodexHooks({ home, project, env }: Machine) {
  const codex = spawn(join(TOOLS_FOLDER, 'codex'), ['app-server'], { env, cwd: project });

  for (const call of [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [project] } },
  ]) {
    codex.stdin.write(`${JSON.stringify(call)}\n`);
  }

  for await (const line of createInterface({ input: codex.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;

    for (const { key, currentHash } of result.data[0].hooks) {
      const entry = `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`;
      await appendFile(join(home, '.codex', 'config.toml'), entry);
    }

    codex.stdin.end();
  }
}

/** Where the system allows it, the tool can reach the model and the console, and nothing else. */
async function runConfined(
  machine: Machine,
  { deck, model }: Servers,
  command: string[],
  variables: Record<string, string>,
) {
  const env = { ...machine.env, ...variables };
  const canConfine = spawnSync('unshare', [...UNSHARE, 'ip', 'link'], { env }).status === 0;
  if (!canConfine) console.warn(`${command[0]} runs outside a network namespace: unshare failed.`);

  const ports = [deck.port, Number(new URL(model.url).port)];
  const sockets = ports.map((port) => join(env.TMPDIR, String(port)));

  const bridges = ports.map((port, index) =>
    createServer((inside) => {
      const outside = connect(port, '127.0.0.1').on('error', () => inside.destroy());
      inside
        .on('error', () => outside.destroy())
        .pipe(outside)
        .pipe(inside);
    }).listen(sockets[index]),
  );

  const confine = [
    'unshare',
    ...UNSHARE,
    'node',
    join(PACKAGE, 'confine.js'),
    JSON.stringify(sockets),
  ];
  const [program, ...args] = canConfine ? [...confine, ...command] : command;

  const child = spawn(program, args, {
    env,
    cwd: machine.project,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 80_000,
    killSignal: 'SIGKILL',
  });

  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);

  for (const bridge of bridges) bridge.close();
  return { status, stdout, stderr };
}

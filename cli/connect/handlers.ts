import { join, resolve } from 'node:path';
import type { Tool } from '../../sdk/hooks/handOver.ts';
import type { Environment } from '../../server/environment.ts';
import { singleQuoted } from '../../src/protocol/paths.ts';
import { COMMAND_FILE, OBSERVER_FILE } from '../hook/programs.ts';

/** One hook, in the form that both tools read. `timeout` is in seconds. */
export interface Handler {
  type: 'command';
  command: string;
  timeout: number;
  statusMessage?: string;
}

interface Profile {
  name: string;
  defaultWait: string;
  observed: string[];
  userFile(home: string, env: Environment): string;
  projectFile: string;
}

const OBSERVED_IN_BOTH = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'SessionEnd',
];

export const PROFILES: Record<Tool, Profile> = {
  claude: {
    name: 'Claude Code',
    defaultWait: '1h',
    observed: [...OBSERVED_IN_BOTH, 'PostToolUseFailure', 'Notification'],
    userFile: (home, env) => join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    // Our commands hold this machine's paths, so they do not belong in the file that a team shares.
    projectFile: '.claude/settings.local.json',
  },
  codex: {
    name: 'Codex',
    // Codex shows no prompt of its own until the hook has ended.
    defaultWait: '2m',
    observed: OBSERVED_IN_BOTH,
    userFile: (home, env) => join(env.CODEX_HOME || join(home, '.codex'), 'hooks.json'),
    projectFile: '.codex/hooks.json',
  },
};

/** Codex warns of a longer one for SessionEnd. */
const OBSERVER_TIMEOUT_SECONDS = 3;

/** The asking hook ends by itself, and closes its card, before the tool would kill it. */
const GRACE_SECONDS = 20;

export function settingsFiles(
  tool: Tool,
  home: string,
  repository: string,
  env: Environment,
): { user: string; project: string } {
  const { userFile, projectFile } = PROFILES[tool];
  return { user: resolve(userFile(home, env)), project: join(repository, projectFile) };
}

export function handlersFor(
  tool: Tool,
  { waitSeconds, asksOnly }: { waitSeconds: number; asksOnly: boolean },
): Record<string, Handler> {
  const node = singleQuoted(process.execPath);
  const args = asksOnly ? `${tool} --asks-only` : tool;

  const observer: Handler = {
    type: 'command',
    command: `${node} ${singleQuoted(OBSERVER_FILE)} ${args}`,
    timeout: OBSERVER_TIMEOUT_SECONDS,
  };

  return {
    PermissionRequest: {
      type: 'command',
      command: `${node} ${singleQuoted(COMMAND_FILE)} hook ask ${args} --wait ${waitSeconds}`,
      timeout: waitSeconds + GRACE_SECONDS,
      statusMessage: `Waiting up to ${inWords(waitSeconds)} for an answer in Swarmdeck`,
    },
    ...Object.fromEntries(PROFILES[tool].observed.map((event) => [event, observer])),
  };
}

/** Wherever Swarmdeck was installed when the hook was added. */
export function isOurCommand(command: string): boolean {
  return /swarmdeck(?:-hook\.cjs'?|\.js'? hook ask) (?:claude|codex)\b/.test(command);
}

/** The Node and the script that one of our commands runs. */
export function programsIn(command: string): string[] {
  return [...command.matchAll(/'((?:[^']|'\\'')*)'(?= )/g)].map(([, path = '']) =>
    path.replaceAll("'\\''", "'"),
  );
}

export function inWords(seconds: number): string {
  const count = (amount: number, unit: string): string =>
    `${amount} ${unit}${amount > 1 ? 's' : ''}`;

  if (seconds % 3600 === 0) return count(seconds / 3600, 'hour');
  return seconds % 60 === 0 ? count(seconds / 60, 'minute') : count(seconds, 'second');
}

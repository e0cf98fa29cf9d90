import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { Argument } from 'commander';
import * as v from 'valibot';
import { Api } from '../sdk/api.ts';
import { SwarmdeckError } from '../sdk/error.ts';
import { type Connection, readConnection, saveConnection } from '../sdk/hooks/connection.ts';
import { TOOLS, type Tool } from '../sdk/hooks/handOver.ts';
import { repositoryOf } from '../sdk/hooks/repository.ts';
import { UserError } from '../server/userError.ts';
import { expandHome } from '../src/protocol/paths.ts';
import { createCommand, DATA_DIR_FLAG, parseTimeout } from './arguments.ts';
import { faultIn, hasOurHooks } from './connect/checks.ts';
import { handlersFor, PROFILES, settingsFiles } from './connect/handlers.ts';
import { noticeOf } from './connect/notice.ts';
import { readSettings, writeSettings } from './connect/settingsFile.ts';
import { UnreadableSettings, withHooks, withoutHooks } from './connect/settingsText.ts';

const FLAGS = [
  { usage: '--project', help: 'For this repository only; by default, for this user' },
  { usage: '--asks-only', help: 'Send requests for permission, and nothing else of a session' },
  { usage: '--wait <time>', help: 'How long a request waits; default 1h, and 2m for Codex' },
  { usage: '--remove', help: 'Take the hooks out again' },
  { usage: '--yes', help: 'Ask nothing' },
  DATA_DIR_FLAG,
];

const FOOTER = `
Environment:
  SWARMDECK_URL, SWARMDECK_TOKEN   A team's server and an agent token, which are remembered;
                                   default: those given before, else the local server`;

const MAX_WAIT_SECONDS = 24 * 3600;

interface Flags {
  project?: true;
  asksOnly?: true;
  wait?: string;
  remove?: true;
  yes?: true;
  dataDir?: string;
}

export async function runConnect(args: string[]): Promise<number> {
  const command = createCommand('swarmdeck connect', FLAGS)
    .description('Show the sessions and requests of Claude Code or Codex in the console')
    .addArgument(new Argument('<tool>').choices(TOOLS))
    .addHelpText('after', FOOTER)
    .parse(args, { from: 'user' });

  const tool = v.parse(v.picklist(TOOLS), command.args[0]);
  const flags = command.opts<Flags>();
  const files = settingsFiles(tool, homedir(), repositoryOf(process.cwd()), process.env);
  const path = flags.project ? files.project : files.user;

  // With both, a tool could put each request to the console twice.
  if (!flags.remove && flags.project && path !== files.user && hasOurHooks(files.user)) {
    console.log(`Nothing changed. The hooks in ${files.user} already cover every repository.`);
    return 0;
  }

  try {
    await (flags.remove ? disconnect(path) : connect(tool, path, flags));
    return 0;
  } catch (error) {
    if (error instanceof SwarmdeckError)
      throw new UserError(`Nothing changed. ${error.message}`, 1);
    if (!(error instanceof UnreadableSettings)) throw error;

    throw new UserError(`${path} was left as it is: ${error.message}. Mend it, and try again.`, 1);
  }
}

async function connect(tool: Tool, path: string, flags: Flags): Promise<void> {
  const known = readConnection(homedir());
  const server = await chooseServer(known, flags);
  const settings = { waitSeconds: waitOf(tool, flags), asksOnly: flags.asksOnly ?? false };
  const handlers = handlersFor(tool, settings);

  // Claude Code reads a file that has a byte order mark, and Codex ignores all of it.
  const connected = (text: string | null): string =>
    withHooks((tool === 'codex' ? text?.replace(/^\uFEFF/, '') : text) ?? '', handlers);

  const isNews = (text: string | null): boolean =>
    connected(text) !== text || server.url !== known.server.url;

  if (isNews(readSettings(path))) {
    console.log(`${noticeOf({ ...settings, tool, path, url: server.url })}\n`);
    if (!flags.yes) await confirm();
  }

  // The tool may have saved its settings while the person read.
  const before = readSettings(path);
  const after = connected(before);
  const bare = withoutHooks(after);
  const isFirst = before === null || withoutHooks(before) === before;

  const earlier = known.files.find((file) => file.path === path)?.restore;
  const fresh = bare === before ? undefined : { bare, original: before };
  const others = known.files.filter((file) => file.path !== path);
  const files = [...others, { tool, path, restore: isFirst ? fresh : earlier }];

  saveConnection(homedir(), { server, files });
  if (after !== before) writeSettings(path, after);

  const { name } = PROFILES[tool];
  console.log(
    after === before
      ? `${name} already has the hooks, so ${path} is unchanged.`
      : `Added the hooks. They take effect in the next session of ${name}.`,
  );

  const fault = await faultIn(tool, path, process.cwd());
  if (fault) console.log(`\n${fault.detail}\n${fault.cure}`);
}

function disconnect(path: string): void {
  const known = readConnection(homedir());
  const restore = known.files.find((file) => file.path === path)?.restore;
  const before = readSettings(path) ?? '';
  const bare = withoutHooks(before);

  if (bare !== before) writeSettings(path, bare === restore?.bare ? restore.original : bare);
  saveConnection(homedir(), { ...known, files: known.files.filter((file) => file.path !== path) });

  console.log(bare === before ? `${path} has none of our hooks.` : `Took the hooks out of ${path}`);
}

/** A team's server must take the token now, since a hook that is refused later says little. */
async function chooseServer(known: Connection, flags: Flags): Promise<Connection['server']> {
  const { SWARMDECK_URL: url, SWARMDECK_TOKEN: token } = process.env;
  const dataDir = flags.dataDir && resolve(expandHome(flags.dataDir, homedir()));

  if (!url?.trim() && !token?.trim()) return dataDir ? { dataDir } : known.server;

  const api = await Api.open({ dataDir });
  await api.whoami();

  // A local server's own token changes each time that it starts, and its port may too.
  return {
    url: url?.trim() ? api.server.url : undefined,
    token: token?.trim() || undefined,
    dataDir,
  };
}

function waitOf(tool: Tool, { wait = PROFILES[tool].defaultWait }: Flags): number {
  const seconds = Math.ceil(parseTimeout(wait, '--wait') / 1000);
  if (seconds > MAX_WAIT_SECONDS) throw new UserError('--wait: Give at most 24h.');

  return seconds;
}

async function confirm(): Promise<void> {
  const lines = createInterface({ input: process.stdin });
  process.stdout.write('Go ahead? [y/N] ');

  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();

  if (/^\s*y(?:es)?\s*$/i.test(answer)) return;
  throw new UserError('\nNothing changed. To go ahead unasked, give --yes.', 1);
}

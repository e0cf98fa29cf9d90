import type { Tool } from '../../sdk/hooks/handOver.ts';
import { inWords, PROFILES } from './handlers.ts';

export interface Plan {
  tool: Tool;
  path: string;
  /** A team's server. Without one, the hooks use whichever runs on this machine. */
  url: string | undefined;
  waitSeconds: number;
  asksOnly: boolean;
}

/** What will be sent and where, for a person to agree to. */
export function noticeOf({ tool, path, url, waitSeconds, asksOnly }: Plan): string {
  const { name } = PROFILES[tool];
  const wait = inWords(waitSeconds);

  const sessions = [
    '  - Each session as it goes: prompts, replies, and tool calls with up to 2 KB of input',
    '    and 4 KB of output. Secrets are masked before they leave this machine.',
  ];

  return [
    `Swarmdeck adds its hooks to ${path}`,
    `${name} then sends to ${url ?? 'the Swarmdeck server that runs on this machine'}:`,
    '',
    "  - Each request for permission: the tool's whole input, the last prompt, the folder and",
    "    this machine's name. The server masks secrets, and can reveal them to an approver.",
    ...(asksOnly ? [] : sessions),
    '',
    'Everyone who can open that console can read this.',
    tool === 'codex'
      ? `Codex shows its own prompt only after ${wait} with no answer. --wait changes that.`
      : `Claude Code still prompts in its terminal. A card waits for ${wait}; --wait changes that.`,
  ].join('\n');
}

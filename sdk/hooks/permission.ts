import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import type { NewRequest } from '../../src/protocol/httpRequest.ts';
import { Api } from '../api.ts';
import { ask } from '../ask.ts';
import { claimRun } from '../run.ts';
import type { Answer, ServerOptions } from '../types.ts';
import { editedFiles, realPath } from './editedFiles.ts';
import { askFile, type Header, handOver, sessionFolder } from './handOver.ts';
import { AGENT_NAMES, type HookInput, readInput } from './input.ts';
import { mainArgument, masked } from './summary.ts';

export interface PermissionOptions {
  header: Header;
  waitMs: number;
  home: string;
  /** The `swarmdeck` command's file. */
  program: string;
  server: ServerOptions;
  /** Aborted when the tool no longer wants an answer. */
  signal: AbortSignal;
}

/** Codex takes any other key beside these as a reason to ignore the decision. */
export type Decision = { behavior: 'allow' } | { behavior: 'deny'; message: string };

/** These put a choice to the person at the terminal, which a plain yes or no does not answer. */
const TERMINAL_ONLY = ['AskUserQuestion', 'ExitPlanMode'];

/** Long enough for a restart, and short enough for someone whom Codex shows no prompt meanwhile. */
const OUTAGE_MS = 5000;

/** After its call has run, the sender closes the card. This is how long it is given. */
const CLOSING_MS = 500;

const SENDER_STARTS_WITHIN_MS = 5000;
const LOOK_EVERY_MS = 25;

const contextSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.partial(v.object({ folder: v.string(), prompt: v.string() })),
);

type AskContext = v.InferOutput<typeof contextSchema>;

/** Puts a PermissionRequest to the console. With no decision, or an error, the tool prompts. */
export async function askPermission(
  json: string,
  options: PermissionOptions,
): Promise<Decision | undefined> {
  const input = readInput(json);
  if (input.hook_event_name !== 'PermissionRequest') return undefined;
  if (TERMINAL_ONLY.includes(input.tool_name ?? '')) return undefined;

  const api = await Api.open(options.server);
  const requestId = randomUUID();
  const folder = sessionFolder(options.home, input.session_id);
  const file = askFile(folder, requestId);
  const header = { ...options.header, requestId };
  let decision: Decision | undefined;

  await handOver(folder, header, json, options.program);

  try {
    const request = requestOf(input, await contextIn(file), options);
    decision = await decide(api, { ...request, id: requestId }, file, options);

    return decision;
  } finally {
    const ended = { ...header, decision: decision?.behavior ?? 'terminal' } as const;
    if (existsSync(file)) await handOver(folder, ended, json, options.program);
  }
}

async function contextIn(file: string): Promise<AskContext> {
  const until = Date.now() + SENDER_STARTS_WITHIN_MS;
  while (!existsSync(file) && Date.now() < until) await sleep(LOOK_EVERY_MS);

  return v.parse(contextSchema, readFileSync(file, 'utf8'));
}

function requestOf(input: HookInput, context: AskContext, options: PermissionOptions): NewRequest {
  const { tool_name: tool = 'Tool', tool_input: data } = input;
  const argument = mainArgument(tool, masked(data));

  // For a patch, Codex names the session's folder here, and the one that it applies in only before.
  const folder = tool === 'apply_patch' ? context.folder : input.cwd;

  return {
    kind: 'permission',
    title: argument ? `${tool}: ${argument}` : tool,
    data,
    ttlMs: options.waitMs,
    facts: {
      agent: AGENT_NAMES[options.header.tool],
      tool,
      host: hostname(),
      folder: folder && (realPath(folder) ?? folder),
      files: editedFiles(tool, data, folder),
      session: input.session_id,
      subagent: input.agent_type ?? input.agent_id,
      prompt: context.prompt,
    },
  };
}

async function decide(
  api: Api,
  request: NewRequest,
  file: string,
  options: PermissionOptions,
): Promise<Decision | undefined> {
  const giveUp = new AbortController();
  const signal = AbortSignal.any([options.signal, giveUp.signal]);
  const giveUpIn = (ms: number): NodeJS.Timeout => setTimeout(() => giveUp.abort(), ms).unref();

  let outage = giveUpIn(OUTAGE_MS);
  let isOpen = false;

  function onOpen(): void {
    isOpen = true;
    clearTimeout(outage);
  }

  function onOutage(cause: string | null): void {
    clearTimeout(outage);
    if (cause !== null) outage = giveUpIn(isOpen ? OUTAGE_MS : 0);
  }

  giveUpIn(options.waitMs + OUTAGE_MS);
  const watch = setInterval(() => existsSync(file) || giveUpIn(CLOSING_MS), LOOK_EVERY_MS);

  try {
    const answer = await ask(api, request, { signal, onOpen, onOutage });

    if (answer.state === 'denied' || answer.state === 'revoked') return denial(answer);
    if (answer.state !== 'approved') return undefined;

    await claimRun(api, answer, { signal, onOutage });
    return { behavior: 'allow' };
  } finally {
    clearInterval(watch);
  }
}

function denial({ decidedBy, reason }: Answer): Decision {
  const who = `${decidedBy ?? 'Someone'} denied this in Swarmdeck`;
  return { behavior: 'deny', message: reason ? `${who}: ${reason}` : `${who}.` };
}

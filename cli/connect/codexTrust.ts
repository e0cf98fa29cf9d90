import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import * as v from 'valibot';
import { isOurCommand } from './handlers.ts';

export const HOW_TO_TRUST =
  'Start codex, and trust them when it asks or under /hooks. Until then Codex skips them.';

/** `unlisted`: Codex does not read the file. `unknown`: Codex could not be asked. */
export type Trust = 'trusted' | 'untrusted' | 'unlisted' | 'unknown';

const ANSWER_WITHIN_MS = 10_000;

const hookSchema = v.object({
  command: v.nullish(v.string(), ''),
  enabled: v.boolean(),
  trustStatus: v.string(),
});

const replySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    id: v.literal('hooks'),
    result: v.optional(v.object({ data: v.array(v.object({ hooks: v.array(hookSchema) })) })),
  }),
);

/** Asks the `codex` on the PATH whether it would run our hooks in a folder. It changes nothing. */
export async function codexTrust(folder: string): Promise<Trust> {
  const codex = spawn('codex', ['app-server'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: ANSWER_WITHIN_MS,
  });

  const calls = [
    {
      id: 'start',
      method: 'initialize',
      params: { clientInfo: { name: 'swarmdeck', version: '1' } },
    },
    { method: 'initialized' },
    { id: 'hooks', method: 'hooks/list', params: { cwds: [folder] } },
  ];

  codex.on('error', () => {});
  codex.stdin.on('error', () => {});
  codex.stdin.write(calls.map((call) => `${JSON.stringify(call)}\n`).join(''));

  for await (const line of createInterface({ input: codex.stdout })) {
    const reply = v.safeParse(replySchema, line);
    if (!reply.success) continue;

    codex.stdin.end();
    return trustIn(reply.output.result?.data.flatMap(({ hooks }) => hooks));
  }

  return 'unknown';
}

function trustIn(hooks: v.InferOutput<typeof hookSchema>[] | undefined): Trust {
  const ours = hooks?.filter(({ command }) => isOurCommand(command));

  if (ours === undefined) return 'unknown';
  if (ours.length === 0) return 'unlisted';

  const areTrusted = ours.every(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted');
  return areTrusted ? 'trusted' : 'untrusted';
}

import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import type { Request } from '../../sdk/types.ts';
import type { Environment } from '../../server/environment.ts';
import { errorMessage, UserError } from '../../server/userError.ts';
import { type AskFlags, parseTimeout } from './flags.ts';
import { factsOfHere, linkToRun } from './whereabouts.ts';

export async function requestOf(
  flags: AskFlags,
  command: string[],
  env: Environment,
): Promise<Request> {
  const { id, title, target, reason, link = [], diff, proof, timeout } = flags;
  const links = [...link, linkToRun(env)].filter((each) => each !== undefined);

  return {
    id,
    // The arguments stay out of the title, where a secret among them would be harder to tell.
    title: title?.trim() || `Run ${command[0]}`,
    command: command.length > 0 ? command : undefined,
    environment: flags.env,
    target,
    reason,
    links: links.length > 0 ? links : undefined,
    ttlMs: timeout === undefined ? undefined : parseTimeout(timeout),
    diff: diff === undefined ? undefined : await readDiff(diff),
    data:
      proof === undefined
        ? undefined
        : { proofBundle: await (await import('./proof.ts')).proofBundleAt(proof) },
    facts: await factsOfHere(env),
  };
}

/** `git diff > file` writes UTF-16 in Windows PowerShell. */
async function readDiff(file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UserError(`--diff: Cannot read ${file}: ${errorMessage(error)}`);
  });

  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);

  throw new UserError(`--diff: ${file} is not UTF-8, so it cannot be shown exactly.`);
}

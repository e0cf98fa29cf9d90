import type { Request } from '../../sdk/types.ts';
import type { Environment } from '../../server/environment.ts';
import { parseTimeout } from '../arguments.ts';
import { factsOfHere, linkToRun } from './facts.ts';
import type { AskFlags } from './flags.ts';
import { readTextFile } from './textFile.ts';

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
    diff: diff === undefined ? undefined : await readTextFile('--diff', diff),
    data:
      proof === undefined
        ? undefined
        : { proofBundle: await (await import('./proof.ts')).proofBundleAt(proof) },
    facts: await factsOfHere(env),
  };
}

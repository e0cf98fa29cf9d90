import { existsSync } from 'node:fs';
import { TOOLS, type Tool } from '../../sdk/hooks/handOver.ts';
import { repositoryOf } from '../../sdk/hooks/repository.ts';
import type { Environment } from '../../server/environment.ts';
import { codexTrust, HOW_TO_TRUST, type Trust } from './codexTrust.ts';
import { PROFILES, programsIn, settingsFiles } from './handlers.ts';
import { readSettings } from './settingsFile.ts';
import { ourHooks, UnreadableSettings } from './settingsText.ts';

export interface Fault {
  detail: string;
  cure: string;
}

type HookFinding = { check: string; ok: boolean; detail: string; cure?: string };

const TRUST_FAULTS: Record<Trust, Fault | undefined> = {
  trusted: undefined,
  untrusted: { detail: 'You have yet to trust the hooks in Codex.', cure: HOW_TO_TRUST },
  unlisted: {
    detail: 'Codex does not read the hooks.',
    cure: 'Start codex in this folder. Trust the folder if it asks, and mend what it says of hooks.json. Then enter /hooks, and trust them.',
  },
  unknown: {
    detail: 'Codex could not be asked whether you trust the hooks. Is codex on the PATH?',
    cure: HOW_TO_TRUST,
  },
};

/** One finding for each settings file that holds our hooks, or was given them. */
export async function checkHooks(
  home: string,
  env: Environment,
  connected: string[],
): Promise<HookFinding[]> {
  const repository = repositoryOf(process.cwd());
  const findings: HookFinding[] = [];

  for (const tool of TOOLS) {
    for (const path of new Set(Object.values(settingsFiles(tool, home, repository, env)))) {
      if (!connected.includes(path) && !hasOurHooks(path)) continue;

      const fault = await faultIn(tool, path, repository);
      const detail = `${PROFILES[tool].name} has the hooks, in ${path}`;

      findings.push({ check: 'hooks', ok: fault === undefined, detail, ...fault });
    }
  }

  const codexFiles = new Set(Object.values(settingsFiles('codex', home, repository, env)));

  if ([...codexFiles].filter(hasOurHooks).length > 1) {
    findings.push({
      check: 'hooks',
      ok: false,
      detail: 'Codex has the hooks both for this user and for this repository.',
      cure: 'Run swarmdeck connect codex --project --remove, so that it asks only once.',
    });
  }

  const none = 'None are added. Add them with swarmdeck connect claude or swarmdeck connect codex.';
  return findings.length > 0 ? findings : [{ check: 'hooks', ok: true, detail: none }];
}

export function hasOurHooks(path: string): boolean {
  try {
    return ourHooks(readSettings(path) ?? '').length > 0;
  } catch (error) {
    if (error instanceof UnreadableSettings) return false;
    throw error;
  }
}

/** Why the tool would not run the hooks in this file, if it would not. */
export async function faultIn(
  tool: Tool,
  path: string,
  folder: string,
): Promise<Fault | undefined> {
  const cure = `Run swarmdeck connect ${tool} again.`;

  try {
    const text = readSettings(path) ?? '';
    const hooks = ourHooks(text);

    const missing = ['PermissionRequest', ...PROFILES[tool].observed].filter(
      (event) => !hooks.some((hook) => hook.event === event),
    );
    if (missing.length > 0) return { detail: `${path} lacks the ${missing[0]} hook.`, cure };

    const gone = hooks
      .flatMap(({ command }) => programsIn(command))
      .find((file) => !existsSync(file));
    if (gone) return { detail: `The hooks in ${path} run ${gone}, which is gone.`, cure };

    if (/"disableAllHooks"\s*:\s*true/.test(text)) {
      return { detail: `${path} turns all hooks off.`, cure: 'Remove its disableAllHooks.' };
    }
  } catch (error) {
    if (!(error instanceof UnreadableSettings)) throw error;
    return { detail: `${path} is of no use: ${error.message}.`, cure: `Mend it. ${cure}` };
  }

  return tool === 'codex' ? TRUST_FAULTS[await codexTrust(folder)] : undefined;
}

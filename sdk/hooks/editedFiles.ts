import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { fields, text } from '../../src/protocol/json.ts';
import { EDIT_TOOLS, MAX_EDITED_FILES } from '../../src/protocol/permission.ts';

const FILE_HEADER = /\*\*\* (?:Add File|Update File|Delete File|Move to): (.*)/gs;
const KNOWN_HEADER = /^\*\*\* (?:Begin Patch|End Patch|End of File|(?:\w+ File|Move to): )/;

/** Tools and the system read `..`, `~`, and blanks or control characters in different ways. */
const AMBIGUOUS_PATH = /(?:^|[\\/])\.\.(?:[\\/]|$)|^[~\s]|\s$|\p{C}/u;

/** The files that a patch in Codex's format names. */
export function patchedFiles(patch: string): string[] {
  return patch
    .split(/\r?\n/)
    .flatMap((line) => [...line.matchAll(FILE_HEADER)].map(([, path = '']) => path));
}

/**
 * The real path of every file that an editing tool would change. It is undefined for any other tool,
 * and wherever there is doubt, since a standing approval for a folder relies on it.
 */
export function editedFiles(
  tool: string,
  input: unknown,
  folder: string | undefined,
): string[] | undefined {
  const named = EDIT_TOOLS.includes(tool) ? namedFiles(tool, input) : [];

  if (folder === undefined || named.length === 0 || named.length > MAX_EDITED_FILES) return;
  if (named.some((path) => AMBIGUOUS_PATH.test(path))) return;

  const real = named.map((path) => realPath(isAbsolute(path) ? path : join(folder, path)));
  return real.every((path) => path !== undefined) ? [...new Set(real)] : undefined;
}

/** With forward slashes. The file need not exist yet, but no link on its way may be broken. */
export function realPath(path: string): string | undefined {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) {
      return realpathSync.native(path).replaceAll(sep, '/');
    }

    const parent = dirname(path) === path ? undefined : realPath(dirname(path));
    return parent && `${parent.replace(/\/$/, '')}/${basename(path)}`;
  } catch {
    return undefined;
  }
}

function namedFiles(tool: string, input: unknown): string[] {
  const { command, file_path, notebook_path } = fields(input);
  if (tool !== 'apply_patch') return [file_path, notebook_path].flatMap((path) => text(path) ?? []);

  const patch = text(command) ?? '';
  const headers = patch.split('\n').filter((line) => line.trimStart().startsWith('*** '));

  return headers.every((line) => KNOWN_HEADER.test(line.trim())) ? patchedFiles(patch) : [];
}

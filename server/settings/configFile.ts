import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { evaluate, type ObjectNode, parse } from '@humanwhocodes/momoa';
import { errorCode, errorMessage, UserError } from '../userError.ts';
import { checkSettings } from './check.ts';
import type { Settings } from './schema.ts';

/** Room for some ten thousand keys. */
const MAX_BYTES = 1024 * 1024;

/** Reads a config file: JSON, with comments and trailing commas allowed. */
export async function readConfigFile(file: string): Promise<Settings> {
  const input = await readJson(file).catch((error: unknown) => {
    throw new UserError(`Cannot read the config file ${file}: ${causeOf(error)}`);
  });

  const settings = checkSettings(input, (path) => `${file}: ${path}`);
  const { dataDir } = settings;

  // A service starts in some other folder, and must find the same keys there.
  const isRelative = dataDir !== undefined && !dataDir.startsWith('~');
  return isRelative ? { ...settings, dataDir: resolve(dirname(file), dataDir) } : settings;
}

async function readJson(file: string): Promise<unknown> {
  if ((await stat(file)).size > MAX_BYTES) throw new Error('it is larger than 1 MiB.');

  const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  if (text.trim() === '') throw new Error('it is empty. For no settings, write {}.');

  const document = parse(text, { mode: 'jsonc', allowTrailingCommas: true });
  if (document.body.type !== 'Object') throw new Error('it must hold one object, in braces.');

  refuseRepeatedKeys(document.body);
  return evaluate(document);
}

/** JSON would keep the last of them, and a guardrail could vanish without a word. */
function refuseRepeatedKeys({ members }: ObjectNode): void {
  const seen = new Set<string>();

  for (const { name, value } of members) {
    const key = name.type === 'String' ? name.value : name.name;
    if (seen.has(key)) throw new Error(`"${key}" is set again on line ${name.loc.start.line}.`);

    seen.add(key);
    if (value.type === 'Object') refuseRepeatedKeys(value);
  }
}

function causeOf(error: unknown): string {
  switch (errorCode(error)) {
    case 'ENOENT':
      return 'there is no such file.';
    case 'EISDIR':
      return 'it is a folder.';
    case 'ERR_ENCODING_INVALID_ENCODED_DATA':
      return 'it is not UTF-8 text. Save it as UTF-8.';
    default:
      return errorMessage(error).replace(
        / ?\((\d+):(\d+)\)$/,
        ' It is not valid JSON at line $1, column $2.',
      );
  }
}

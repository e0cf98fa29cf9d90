import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { errorMessage, UserError } from '../../server/userError.ts';

/** The file that a flag names, without a byte order mark. Windows PowerShell's `>` writes UTF-16. */
export async function readTextFile(flag: string, file: string): Promise<string> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UserError(`${flag}: Cannot read ${file}: ${errorMessage(error)}`);
  });

  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);

  throw new UserError(`${flag}: ${file} is not UTF-8, so it cannot be read exactly.`);
}

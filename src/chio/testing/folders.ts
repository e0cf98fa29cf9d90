import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

export function readFolder(folder: string) {
  return new Map(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, new Uint8Array(readFileSync(join(folder, name)))]),
  );
}

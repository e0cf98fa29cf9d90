import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export function readFlatFolder(folder: string) {
  return new Map(
    readdirSync(folder).map((name) => [name, new Uint8Array(readFileSync(join(folder, name)))]),
  );
}

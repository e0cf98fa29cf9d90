import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startServer, type TestServerOptions } from './startServer.ts';

const PAGE = '<!doctype html><base href="/" /><title>Swarmdeck</title>';
export const OUTSIDE_THE_PAGE = 'a secret beside the served folder';

/** A folder that holds `files` until the test ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'swarmdeck-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));

  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }

  return folder;
}

/** Closes `thing` when the test ends. */
export async function keep<Thing extends { close(): unknown }>(thing: Thing | Promise<Thing>) {
  const ready = await thing;
  onTestFinished(async () => {
    await ready.close();
  });

  return ready;
}

/** The server with a page of a few bytes, so that a test of it needs no build. */
export function serveScratchPage(options: TestServerOptions) {
  const folder = scratchFolder({
    'dist/index.html': PAGE,
    'dist/icon.svg': '<svg/>',
    'dist/assets/app-1.js': 'export {};',
    'secret.txt': OUTSIDE_THE_PAGE,
  });

  return keep(startServer({ pageFolder: join(folder, 'dist'), ...options }));
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Locator, type Page, test } from '@playwright/test';
import { events } from '../../mock-server/index.ts';
import { freshKeys, type MintOptions, mintProof } from '../../src/chio/mint/index.ts';

const keys = freshKeys();

export const WITNESS = keys.witness.publicKey;
export const ROOT = keys.root.publicKey;
export const BUNDLE_SIGNER = keys.bundle.publicKey;

/** Server settings that trust what `mint` signs. */
export const TRUSTING = { witnessKey: WITNESS, rootKey: ROOT, bundleKey: BUNDLE_SIGNER };

export const REQUIRING = { ...TRUSTING, guardrails: { requireProof: true } };

export const mint = (options: Partial<MintOptions> = {}) =>
  mintProof({ nowMs: Date.now(), keys, ...options });

/** Writes a file in this test's own folder, and returns its path. */
export function onDisk(name: string, content: Uint8Array | string) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function folderOnDisk(name: string, files: Iterable<[string, Uint8Array | string]>) {
  for (const [path, content] of files) onDisk(`${name}/${path}`, content);
  return test.info().outputPath(name);
}

export const pickFolder = (page: Page, folder: string) =>
  page.locator('[data-pick="folder"]').setInputFiles(folder);

export const pickFiles = (page: Page, paths: string | string[]) =>
  page.locator('[data-pick="files"]').setInputFiles(paths);

/** A drop from the desktop. A `DataTransfer` made in the page cannot hold a folder. */
export async function drop(target: Locator, path: string) {
  await target.scrollIntoViewIfNeeded();
  const { x, y } = await target.boundingBox();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  const devtools = await target.page().context().newCDPSession(target.page());

  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', { type, x: x + 8, y: y + 8, data });
  }
}

export const verdictOf = (page: Page, verdict: string) =>
  page.locator(`[data-verdict="${verdict}"]`);
export const reasonOf = (page: Page) => page.locator('[data-reason]');

/** A production deploy that names a proof, and carries it unless told not to. */
export function deployNaming({ graphId, graphSha256, archive }, { carried = true } = {}) {
  const archiveBase64 = carried ? Buffer.from(archive).toString('base64') : undefined;
  const proofBundle = { graphId, graphSha256, archiveBase64 };

  return events.deployRequest({ environment: 'production', data: { proofBundle } });
}

export const typeTarget = (card: Locator) =>
  card.getByLabel('Type the target').fill('shop.acme.example');

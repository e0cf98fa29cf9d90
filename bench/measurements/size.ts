import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { ROOT } from '../../scripts/lib/run.js';
import type { Measurement } from '../support/figures.ts';

/** The script that the first view loads, as `npm test` adds it up. */
export const size: Measurement = async () => {
  const command = ['--import', 'tsx', 'scripts/checkSize.ts'];
  const { stdout, stderr } = spawnSync(process.execPath, command, { cwd: ROOT, encoding: 'utf8' });

  const kilobytes = /([\d.]+) kB +gzipped/.exec(stdout)?.[1];
  assert.ok(kilobytes, `The size check gave no total:\n${stdout}${stderr}`);

  return [{ name: 'Script for the first view', value: Number(kilobytes), unit: 'kB', atMost: 200 }];
};

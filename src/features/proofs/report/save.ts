import { reasonOf, reportOf } from '../../../chio/verdict.ts';
import { download, fileStamp } from '../../../ui/download.ts';
import type { Result } from '../workbench.ts';

export function saveJson(fileName: string, value: object): void {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  download(fileName, new Blob([text], { type: 'application/json' }));
}

/** Chio writes no report on a refusal, so that is saved as `swarmdeck verify --json` prints it. */
export function saveReport({ verdict, bundle, atMs }: Result): void {
  const report = reportOf(verdict);
  const refusal = {
    path: bundle.path,
    verdict: verdict.verdict,
    reason: reasonOf(verdict),
    report,
  };

  saveJson(`${report ? 'swarm-report' : 'refusal'}-${fileStamp(atMs)}.json`, report ?? refusal);
}

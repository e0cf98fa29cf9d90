import { download } from '../../../ui/download.ts';
import type { Result } from '../workbench.ts';
import { savedReport, savedReportName } from './savedReport.ts';

export function saveJson(fileName: string, value: object): void {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  download(fileName, new Blob([text], { type: 'application/json' }));
}

export function saveReport(result: Result): void {
  saveJson(savedReportName(result), savedReport(result));
}

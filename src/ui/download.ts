/** The browser reads the blob some time after the click. */
const KEEP_URL_MS = 60_000;

export function download(fileName: string, content: Blob): void {
  const link = document.createElement('a');

  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();

  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
}

/** A time that sorts and that every file system accepts: 20260602T101000Z. */
export function fileStamp(at: number): string {
  return new Date(at).toISOString().replace(/[-:]|\.\d+/g, '');
}

const SYSTEM_FILE =
  /(?:^|\/)(?:__MACOSX|\.git|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)(?:\/|$)/;

/** Files that an operating system or Git leaves beside a bundle. */
export function isSystemFile(path: string): boolean {
  return SYSTEM_FILE.test(path);
}

/** A shell leaves `~` alone in a config file, in quotes and after `--flag=`. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|\/)/, () => home);
}

/** One word to a POSIX shell, whatever the path holds. */
export function singleQuoted(path: string): string {
  return `'${path.replaceAll("'", "'\\''")}'`;
}

/** For a command that a person reads, where a plain path needs no quotes. */
export function quotedIfNeeded(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : singleQuoted(path);
}

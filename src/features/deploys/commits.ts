const HASH = /^[\da-f]{7,64}$/i;

/** A clone address or a web address: its host, and its path without `.git`. */
const REPOSITORY =
  /^(?:(?:https?|ssh|git):\/\/)?(?:[\w.-]+@)?([a-z\d.-]+)[:/]((?:\w[\w.-]*\/)+\w[\w.-]*?)(?:\.git)?\/?$/i;

const COMPARE_PATHS = new Map<string, (from: string, to: string) => string>([
  ['github.com', (from, to) => `compare/${from}...${to}`],
  ['codeberg.org', (from, to) => `compare/${from}...${to}`],
  ['gitlab.com', (from, to) => `-/compare/${from}...${to}`],
  ['bitbucket.org', (from, to) => `branches/compare/${to}%0D${from}`],
]);

export function shortCommit(commit: string): string {
  return HASH.test(commit) ? commit.slice(0, 8) : commit;
}

/** One may be an abbreviation of the other. A name such as `main` can move, so it never counts. */
export function isSameCommit(first: string | null, second: string | null): boolean {
  if (!isHash(first) || !isHash(second)) return false;

  const length = Math.min(first.length, second.length);
  return first.slice(0, length).toLowerCase() === second.slice(0, length).toLowerCase();
}

/** Null unless the repository names a host whose addresses are known. `owner/name` names none. */
export function compareUrl(
  repo: string | null,
  from: string | null,
  to: string | null,
): string | null {
  const [, written = '', path] = REPOSITORY.exec(repo ?? '') ?? [];
  const host = written.toLowerCase();
  const pathOf = COMPARE_PATHS.get(host);

  if (!pathOf || !isHash(from) || !isHash(to) || isSameCommit(from, to)) return null;
  return `https://${host}/${path}/${pathOf(from, to)}`;
}

function isHash(commit: string | null): commit is string {
  return HASH.test(commit ?? '');
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../scripts/lib/run.js';
import { anchorsOf, tokensOf } from './testing/markdown.ts';

const NOT_OURS = /^(\.git|node_modules|dist|lib|test-results|playwright-report)$/;
const SOURCE_PATH = /^(src|server|sdk|cli|mock-server|e2e|bench|scripts|deploy|docs)\/[\w./-]*$/;

function filesIn(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter(({ name }) => !NOT_OURS.test(name))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path) : path;
    });
}

const FILES = filesIn('.');
const PAGES = FILES.filter((path) => path.endsWith('.md'));

/** What a page links to in the repository, as paths from its root. */
function linksIn(page: string) {
  return tokensOf(page)
    .flatMap(({ type, href, raw }) =>
      type === 'html' ? [...raw.matchAll(/(?:src|href)="(.+?)"/g)].map(([, url]) => url) : href,
    )
    .filter((url) => url !== undefined && !URL.canParse(url))
    .map((url) => (url.startsWith('#') ? page + url : posix.join(posix.dirname(page), url)));
}

function exists(target: string) {
  const [path, anchor] = target.split('#');
  return existsSync(join(ROOT, path)) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  expect(linksIn(page).filter((target) => !exists(target))).toEqual([]);
});

it.each(PAGES)('%s names only source files that exist', (page) => {
  const paths = tokensOf(page).flatMap(({ type, text }) =>
    type === 'codespan' && SOURCE_PATH.test(text) ? text : [],
  );

  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

it('names in code only pages that exist', () => {
  const named = FILES.filter((path) => !/\.(md|png)$/.test(path)).flatMap(
    (path) =>
      readFileSync(join(ROOT, path), 'utf8').match(/(?<![\w/])docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [],
  );

  expect(named).toContain('docs/architecture.md');
  expect(named.filter((target) => !exists(target))).toEqual([]);
});

it('lists every page of the manual in the README', () => {
  const listed = linksIn('README.md');
  expect(PAGES.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});

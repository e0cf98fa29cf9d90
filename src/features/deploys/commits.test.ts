import { expect, it } from 'vitest';
import { compareUrl } from './commits.ts';

const GITHUB = 'https://github.com/acme/shop/compare/aaaaaaa...bbbbbbb';

it.each([
  ['https://github.com/acme/shop', GITHUB],
  ['https://GitHub.com/acme/shop.git/', GITHUB],
  ['git@github.com:acme/shop.git', GITHUB],
  ['ssh://git@github.com/acme/shop', GITHUB],
  ['github.com/acme/shop', GITHUB],
  ['gitlab.com/acme/web/shop', 'https://gitlab.com/acme/web/shop/-/compare/aaaaaaa...bbbbbbb'],
  ['acme/shop', null],
  ['https://github.com.example/acme/shop', null],
  ['https://github.com/acme/../shop', null],
  ['https://github.com/acme/shop?tab=1', null],
])('compares two commits of %s', (repo, expected) => {
  expect(compareUrl(repo, 'aaaaaaa', 'bbbbbbb')).toBe(expected);
});

it.each(['main', 'aaaaaaaa12', null])('has nothing to compare with %s', (commit) => {
  expect(compareUrl('github.com/acme/shop', 'aaaaaaa', commit)).toBeNull();
});

import { expect, it } from 'vitest';
import { environmentLines, findKeys, isTestKey, readKey } from './keys.ts';
import { KEYS, NOT_A_POINT, STRANGER } from './testing/forge.ts';

const [a, b] = [KEYS.witness.publicKey, STRANGER.publicKey];

it.each([a, ` ${a.toUpperCase()}\n`, `0x${a}`, `did:chio:${a}`])('reads the key %j', (written) => {
  expect(readKey(written)).toEqual({ key: a });
  expect(findKeys(written).candidates).toEqual([{ key: a, role: null, label: '' }]);
});

const inGroups = (key: string, gap = ' ') => key.match(/.{1,8}/g).join(gap);

it.each([
  inGroups(a),
  `0x${inGroups(a)}`,
  inGroups(a, '\u00a0'),
  inGroups(a, '\n'),
  `${inGroups(a.slice(0, 32))} \r\n${inGroups(a.slice(32))}`,
])('reads a key in groups of eight: %j', (written) => {
  expect(readKey(written)).toEqual({ key: a });
  expect(findKeys(`Root: ${written}`)).toEqual({
    candidates: [{ key: a, role: null, label: '' }],
    problems: [],
  });
});

it('keeps grouped keys apart, and reports one that lost a digit or a group', () => {
  const lines = [inGroups(a), inGroups(b), inGroups(a.slice(1)), inGroups(a.slice(8)), inGroups(b)];
  const { candidates, problems } = findKeys(lines.join('\n'));

  expect(candidates.map(({ key }) => key)).toEqual([a, b]);
  expect(problems).toEqual([
    'Line 3 is no key: it has 63 hex digits, not 64.',
    'Line 4 is no key: it has 56 hex digits, not 64.',
  ]);
});

it('takes roles from Chio’s environment lines, in any shell’s form', () => {
  const expected = [
    { key: a, role: 'witness', label: '' },
    { key: b, role: 'witness', label: '' },
    { key: b, role: 'root', label: '' },
    { key: a, role: 'bundle', label: '' },
  ];
  const lines = environmentLines({ witnessKeys: [a, b], rootKeys: [b], bundleKeys: [a] });

  for (const text of [
    lines.join('\r\n'),
    `${lines.join(' ')} chio proof verify .`,
    lines.map((line) => `export ${line.replace('=', '="')}"`).join('\n'),
    lines.map((line) => `$env:${line.replace('=', " = '")}'`).join('\n'),
  ]) {
    expect(findKeys(text)).toEqual({ candidates: expected, problems: [] });
  }
});

it('offers a trust.toml’s keys without roles, and skips comments', () => {
  const toml = `[roles.witness]\nkey = "${a}" # was ${b}\n# old = "${b}"`;
  expect(findKeys(toml).candidates).toEqual([{ key: a, role: null, label: 'roles.witness.key' }]);
});

it('reports what is almost a key without repeating it', () => {
  expect(findKeys([a.slice(1), NOT_A_POINT, a + b].join('\n'))).toEqual({
    candidates: [],
    problems: [
      'Line 1 is no key: it has 63 hex digits, not 64.',
      'Line 2 is no key: it is not an Ed25519 public key.',
      'Line 3 is no key: it has 128 hex digits, not 64.',
    ],
  });
});

it('counts the sample keys among the test keys', () => {
  expect([a, KEYS.root.publicKey, KEYS.bundle.publicKey, b].map(isTestKey)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

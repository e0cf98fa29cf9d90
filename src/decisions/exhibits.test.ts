import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from '../protocol/json.ts';
import { maskJson } from '../protocol/mask/index.ts';
import { exhibitsOf } from './exhibits.ts';

const UNIFIED = '--- a/limits.ts\n+++ b/limits.ts\n@@ -1 +1 @@\n-max = 1\n+max = 9\n';
const CODEX = '*** Begin Patch\n*** Update File: a.ts\n@@\n-x\n+y\n*** End Patch\n';

it.each([
  [{ command: 'make', timeout: 5 }, [{ text: 'make' }, { text: '{\n  "timeout": 5\n}' }]],
  [{ command: ['rm', 'a b', "it's"] }, [{ kind: 'command', text: String.raw`rm 'a b' 'it'\''s'` }]],
  [{ command: CODEX }, [{ kind: 'patch', text: CODEX }]],
  [{ command: ['apply_patch', CODEX] }, [{ kind: 'patch', text: CODEX }]],
  [{ command: `rm -rf .\n${UNIFIED}` }, [{ kind: 'command' }]],
  [{ diff: UNIFIED, reason: 'Load' }, [{ kind: 'patch', text: UNIFIED }, { label: 'Reason' }]],
  [{ links: ['https://a.example', 'b'] }, [{ label: 'Links', text: 'https://a.example\nb' }]],
  [{ plan: '1. Add\n2. Drop' }, [{ kind: 'text', label: 'plan', text: '1. Add\n2. Drop' }]],
  [{ steps: [{ Rule: 'say "hi"' }] }, [{ label: 'steps[0]."Rule"', text: 'say "hi"' }]],
  [{ arguments: JSON.stringify({ sql: 'a\nb' }) }, [{ label: 'arguments.sql', text: 'a\nb' }]],
  [{ file_path: 'a', content: 'x' }, [{ kind: 'diff', path: 'a', before: '', after: 'x' }]],
  [
    { path: 'a', edits: [{ oldText: 'x', newText: 'y' }] },
    [{ path: 'a', before: 'x', after: 'y' }],
  ],
  [{ before: [1], after: [2] }, [{ path: 'before → after', after: '[\n  2\n]' }]],
  [{ old_path: 'a', new_path: 'b' }, [{ kind: 'json' }]],
  ['Just words', [{ kind: 'text', text: 'Just words' }]],
  [{}, []],
])('lays out %j', (data, exhibits) => {
  expect(exhibitsOf(data)).toMatchObject(exhibits);
});

it('says which of several edits an option belongs to', () => {
  const edit = { old_string: 'x', new_string: 'y' };
  const exhibits = exhibitsOf({ file_path: 'a', edits: [edit, { ...edit, replace_all: true }] });

  expect(exhibits.map(({ kind }) => kind)).toEqual(['diff', 'diff', 'json']);
  expect(JSON.parse(exhibits[2].text)).toEqual({ edits: ['‹shown above›', { replace_all: true }] });
});

it('keeps every digit of a number', () => {
  expect(exhibitsOf(parseJson('{"id":9007199254740993}'))[0].text).toContain(': 9007199254740993');
});

it('shows a change from one secret to another as a change', () => {
  const [diff] = exhibitsOf(maskJson({ old: 'PASSWORD=first', new: 'PASSWORD=second' }));
  expect(diff).toMatchObject({ before: 'PASSWORD=‹masked 1›', after: 'PASSWORD=‹masked 2›' });
});

it('leaves out no value', () => {
  const name = fc.constantFrom(
    ...'command links reason path file content old new before after diff x __proto__'.split(' '),
  );
  const leaf = fc.tuple(fc.nat(), fc.constantFrom('', '\n')).map(([n, end]) => `v${n}v${end}`);
  const { data } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, leaf, fc.array(tie('value'), { maxLength: 3 }), tie('data')),
    data: fc.dictionary(name, tie('value'), { maxKeys: 6 }),
  }));

  fc.assert(
    fc.property(data, (given) => {
      const shown = JSON.stringify(exhibitsOf(given));
      for (const value of JSON.stringify(given).match(/v\d+v/g) ?? [])
        expect(shown).toContain(value);
    }),
    { seed: 8, numRuns: 1000 },
  );
});

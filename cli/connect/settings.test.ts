import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../../server/testing/scratch.ts';
import { runConnect } from '../connect.ts';
import { checkHooks } from './checks.ts';
import { handlersFor, programsIn } from './handlers.ts';
import { withHooks, withoutHooks } from './settingsText.ts';

const theirs = { matcher: 'Bash', hooks: [{ type: 'command', command: 'audit.sh' }] };
const pretty = (value, indent: string | number = 2) => `${JSON.stringify(value, null, indent)}\n`;

/** A scratch home with blanks in its path, and a PATH on which there is no tool. */
function inHome(content?: string | Uint8Array) {
  const name = "ann's home/.claude/settings.json";
  const root = scratchFolder({ ...(content !== undefined && { [name]: content }), 'repo/a': '' });
  const home = join(root, "ann's home");

  for (const unset of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'SWARMDECK_URL', 'SWARMDECK_TOKEN']) {
    vi.stubEnv(unset, undefined);
  }

  vi.stubEnv('HOME', home);
  vi.stubEnv('PATH', root);
  vi.spyOn(process, 'cwd').mockReturnValue(join(root, 'repo'));
  vi.spyOn(console, 'log').mockImplementation(() => {});

  const path = join(root, name);
  const read = (file = path) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);

  return { root, home, path, read };
}

const connect = (...flags) => runConnect(['claude', '--yes', ...flags]);

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('swarmdeck connect', () => {
  test.each([
    ['absent', undefined],
    ['empty', ''],
    ['an empty object', '{ }'],
    ['with an empty list of hooks', pretty({ hooks: { Stop: [] } })],
    ["with others' hooks", pretty({ model: 'x', hooks: { PreToolUse: [theirs] }, env: {} })],
    ['on one line, with a long number', '{"n":12345678901234567890}'],
    ['from Windows', `\uFEFF${pretty({ model: 'x' }, '\t').replaceAll('\n', '\r\n')}`],
  ])('adds its hooks once to a file that is %s, and restores it', async (_name, content) => {
    const { read } = inHome(content);

    await connect();
    const connected = read();
    const { hooks, ...others } = JSON.parse(connected.trim());

    expect(hooks.PermissionRequest[0].hooks[0].command).toMatch(/hook ask claude --wait 3600$/);

    const { hooks: hooksBefore, ...othersBefore } = JSON.parse(content?.trim() || '{}');
    expect(others).toEqual(othersBefore);
    expect(hooks.PreToolUse.slice(0, -1)).toEqual(hooksBefore?.PreToolUse ?? []);

    await connect();
    expect(read()).toBe(connected);

    await connect('--asks-only', '--wait', '5m');
    expect(read().match(/claude --asks-only/g)).toHaveLength(Object.keys(hooks).length);

    await connect('--remove');
    expect(read()).toBe(content);
  });

  test('writes through a link, and keeps the mode and what was changed since', async () => {
    const { root, path, read } = inHome('');
    const target = join(root, 'dotfiles.json');

    fs.writeFileSync(target, pretty({ model: 'x' }), { mode: 0o640 });
    fs.rmSync(path);
    fs.symlinkSync('../../dotfiles.json', path);

    await connect();
    expect(read(target)).toContain('swarmdeck-hook.cjs');
    expect(fs.statSync(target).mode & 0o777).toBe(0o640);

    fs.writeFileSync(target, read(target).replace('"x"', '"y"'));
    await connect('--remove');

    expect(fs.lstatSync(path).isSymbolicLink()).toBe(true);
    expect(read()).toBe(pretty({ model: 'y' }));
  });

  test.each([
    ['{\n"a": 1,\n}', 'line 3'],
    ['[]', 'JSON object'],
    ['{"hooks": []}', 'not an object'],
    ['{"hooks": {"Stop": {}}}', '"Stop" is not a list'],
    ['{"hooks": {}, "hooks": {}}', 'twice'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'UTF-8'],
  ])('leaves %s alone, and says why', async (content, cause) => {
    const { path } = inHome(content);

    await expect(connect()).rejects.toThrow(cause);
    expect(fs.readFileSync(path)).toEqual(Buffer.from(content));
  });

  test("gives one repository hooks in the file that is not shared, and Codex's a wait", async () => {
    const { root, read } = inHome();

    await connect('--project');
    await runConnect(['codex', '--yes', '--project']);

    expect(read()).toBeUndefined();
    expect(read(join(root, 'repo/.claude/settings.local.json'))).toContain('hook ask claude');
    expect(read(join(root, 'repo/.codex/hooks.json'))).toContain('Waiting up to 2 minutes');
  });

  test("drops the byte order mark that hides Codex's file from it, until it is removed", async () => {
    const { home, read } = inHome();
    const path = join(home, '.codex/hooks.json');

    fs.mkdirSync(join(home, '.codex'), { recursive: true });
    fs.writeFileSync(path, '\uFEFF{}');

    await runConnect(['codex', '--yes']);
    expect(JSON.parse(read(path)).hooks).toHaveProperty('Stop');

    await runConnect(['codex', '--remove']);
    expect(read(path)).toBe('\uFEFF{}');
  });

  test('has doctor say when a hook has been lost, or its program has', async () => {
    const { home, path, read } = inHome();
    const finding = async () => (await checkHooks(home, {}, [path]))[0];

    await connect();
    fs.writeFileSync(path, read().replaceAll(process.execPath, '/gone/node'));
    expect(await finding()).toMatchObject({
      ok: false,
      detail: expect.stringContaining('/gone/node'),
    });

    fs.writeFileSync(path, '{}');
    expect(await finding()).toMatchObject({
      ok: false,
      cure: 'Run swarmdeck connect claude again.',
    });
  });
});

test('any settings keep their values with our hooks, and their bytes without', () => {
  const handlers = handlersFor('codex', { waitSeconds: 120, asksOnly: false });
  const events = fc.subarray(['Stop', 'PreToolUse', 'Other'], { minLength: 1 });
  const others = fc.dictionary(fc.stringMatching(/^[a-g]+$/), fc.jsonValue(), { maxKeys: 3 });

  fc.assert(
    fc.property(events, others, fc.constantFrom(0, 2, 4, '\t'), (names, rest, indent) => {
      const hooks = Object.fromEntries(names.map((name) => [name, [theirs]]));
      const before = pretty({ ...rest, hooks }, indent);
      const after = JSON.parse(withHooks(before, handlers));

      expect({ ...after, hooks }).toEqual(JSON.parse(before));
      for (const name of names) expect(after.hooks[name][0]).toEqual(theirs);
      expect(withoutHooks(withHooks(before, handlers))).toBe(before);
    }),
    { seed: 16, numRuns: 40 },
  );
});

test('the programs in a command are read back whatever their paths hold', () => {
  expect(programsIn(`'/a b/node' '/ann'\\''s/hook.cjs' claude`)).toEqual([
    '/a b/node',
    "/ann's/hook.cjs",
  ]);
});

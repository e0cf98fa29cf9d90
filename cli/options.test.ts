import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readConfigFile } from '../server/settings/configFile.ts';
import { resolveOptions } from '../server/settings/options.ts';
import { scratchFolder } from '../server/testing/scratch.ts';
import { parseFlags, serveCommand } from './flags.ts';

const KEY = 'b81e27ee05f62526b1ac47f71dcc94f8cb203e101e05377dd2ac6a8bcb1e86e6';
const OTHER_KEY = '75e09a9167c04d82980e1052f5f012f818e01b5f734937f4a0dc114c5c6cbde0';

const read = (content: string | Uint8Array) =>
  readConfigFile(join(scratchFolder({ 'deck.json': content }), 'deck.json'));

async function options(line: string, file = {}, env = {}) {
  const { flags } = parseFlags(line.split(' ').filter(Boolean));
  return resolveOptions(flags, await read(JSON.stringify(file)), { HOME: '/home/a', ...env });
}

describe('options', () => {
  it('default to loopback, port 4747 and a folder in the home', async () => {
    expect(await options('')).toMatchObject({
      host: '127.0.0.1',
      port: 4747,
      base: '/',
      dataDir: '/home/a/.swarmdeck',
    });
  });

  it('are the same from flags and from the file', async () => {
    const fromFlags = await options(
      `--broker ws://a/ws --broker ws://b/ws --swarmd http://d:1/ --relay wss://r --root-key ${KEY} --port 0 --base a/b --read-only --data-dir /d --now 2026-05-01T14:00:00+02:00`,
    );

    const fromFile = await options('', {
      broker: ['ws://a/ws', 'ws://b/ws'],
      swarmd: 'http://d:1',
      relay: 'wss://r',
      rootKey: [KEY.toUpperCase()],
      port: 0,
      base: '/a/b/',
      readOnly: true,
      dataDir: '/d',
      now: Date.UTC(2026, 4, 1, 12),
    });

    expect(fromFlags).toEqual(fromFile);
    expect(fromFlags).toMatchObject({ base: '/a/b/', now: 1_777_636_800_000, rootKey: [KEY] });
  });

  it('let a flag win over the file, and keep the settings beside it', async () => {
    const file = { port: 1, graymatter: { url: 'http://old', tokenInQuery: true } };

    expect(await options('--port 2 --graymatter http://new/v1', file)).toMatchObject({
      port: 2,
      graymatter: { url: 'http://new', tokenInQuery: true },
    });
    expect((await options('--broker ws://b', file)).graymatter.url).toBeUndefined();
  });

  it("add the keys in Chio's environment variables", async () => {
    const env = { CHIO_SWARM_TRUSTED_WITNESS_KEYS: ` ${OTHER_KEY}, ${KEY}` };
    expect((await options(`--witness-key ${KEY}`, {}, env)).witnessKey).toEqual([KEY, OTHER_KEY]);
  });

  it("take the base from the public address's path", async () => {
    expect((await options('--public-url https://a.example/deck')).base).toBe('/deck/');
  });

  it.each([
    ['--prot 1', "Unknown option '--prot'. See swarmdeck --help."],
    ['serve', "Unknown command 'serve'"],
    ['--port', 'argument missing'],
    ['--data-dir --read-only', 'Its value is missing'],
    ['--demo verify', "Put 'verify' before any option"],
    ['--port 65536', '--port: Expected a whole number from 0 to 65535.'],
    ['--port 1.5', '--port: Expected a whole number'],
    ['--swarmd 127.0.0.1:1', '--swarmd: Expected an address such as https://'],
    ['--broker http://a', '--broker: Expected an address such as wss://'],
    ['--broker ws://me:secret@a', '--broker: An address must not hold a user name or password'],
    ['--witness-key abc', '--witness-key is no public key: it has 3 hex digits, not 64.'],
    ['--base /a/../b', '--base: Expected a path'],
    ['--base /"><script>', '--base: Expected a path'],
    ['--now 2026-05-01T12:00:00', '--now: Expected milliseconds, or an ISO time with its zone'],
    ['--now 2026-13-01T12:00:00Z', '--now: Expected milliseconds'],
    ['--now 2026-02-30T12:00:00Z', '--now: Expected milliseconds'],
    ['--graymatter http://a --broker ws://b', 'give --graymatter or --broker, not both'],
    ['--base /a --public-url https://x/b', '--base is /a/ but --public-url ends in /b/'],
  ])('say what is wrong with %s', async (line, message) => {
    await expect(options(line)).rejects.toThrow(message);
  });

  it('are all in the help', () => {
    const FLAGS = Object.fromEntries(serveCommand().options.map((flag) => [flag.name(), flag]));
    const USAGE = serveCommand().helpInformation();

    expect(Object.keys(FLAGS).filter((flag) => !USAGE.includes(` --${flag} `))).toEqual([]);
  });
});

describe('the config file', () => {
  it('may have a byte-order mark, CR LF, comments and trailing commas', async () => {
    expect(await read('\uFEFF{\r\n  // ours\r\n  "port": 1,\r\n}\r\n')).toEqual({ port: 1 });
  });

  it('may give a known answer as a number', async () => {
    const { didactyl } = await read(`{"didactyl": {"answers": {"${KEY}": 76127}}}`);
    expect(didactyl.answers).toEqual({ [KEY]: '76127' });
  });

  it('names its data folder relative to itself', async () => {
    const folder = scratchFolder({ 'deck.json': '{"dataDir": "data"}' });
    expect((await readConfigFile(join(folder, 'deck.json'))).dataDir).toBe(join(folder, 'data'));
  });

  it.each([
    ['', 'it is empty'],
    ['[]', 'it must hold one object'],
    ['{\n"port": 1\n"demo": true}', 'not valid JSON at line 3, column 1'],
    ['{"guardrails": {"requireProof": true,\n"requireProof": false}}', 'set again on line 2'],
    ['{"read-only": true}', 'read-only: No such setting. It is spelt "readOnly".'],
    ['{"witnessKeys": []}', 'It is spelt "witnessKey".'],
    ['{"guardrails": {"owners": []}}', 'guardrails.owners: No such setting. The settings here'],
    ['{"guardrails": {"requireProof": "no"}}', 'guardrails.requireProof: Invalid type'],
    ['{"didactyl": {"relays": ["r.example"]}}', 'didactyl.relays.0: Expected an address'],
    ['{"didactyl": {"queens": ["queen"]}}', 'didactyl.queens.0: That is not a public key'],
    [`{"didactyl": {"viewer": "nsec1${'q'.repeat(58)}"}}`, 'didactyl.viewer: That is a secret key'],
    [
      '{"didactyl": {"answers": {"primes": "4"}}}',
      'didactyl.answers.primes: That is not a note id',
    ],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'Save it as UTF-8'],
  ])('says what is wrong with %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  it('says that it is missing', async () => {
    await expect(readConfigFile(join(scratchFolder(), 'a.json'))).rejects.toThrow('no such file');
  });
});

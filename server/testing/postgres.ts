import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePorts } from './ports.ts';

const VERSIONS = '/usr/lib/postgresql';
const [newest = 'none'] = existsSync(VERSIONS) ? readdirSync(VERSIONS).sort().reverse() : [];

/** Where Debian's package puts it. */
export const POSTGRES = join(VERSIONS, newest, 'bin/postgres');

/** PostgreSQL refuses to run as root. */
function account() {
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
}

/** A real PostgreSQL on loopback, in a scratch folder. `settings` are such as `fsync=off`. */
export async function startPostgres(settings: string[] = []) {
  const folder = await mkdtemp(join(tmpdir(), 'swarmdeck-postgres-'));
  const user = account();
  const options = { cwd: folder, env: {}, ...user };
  const [port] = await freePorts(1);
  const url = `postgres://postgres@127.0.0.1:${port}/`;
  let child: ChildProcess;

  async function start() {
    const all = [
      `port=${port}`,
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      ...settings,
    ];
    child = spawn(POSTGRES, ['-D', folder, ...all.flatMap((each) => ['-c', each])], {
      ...options,
      stdio: 'ignore',
    });

    while (!(await run(url, 'select 1').catch(() => undefined))) {
      if (child.exitCode !== null) throw new Error('PostgreSQL ended as it started.');
      await sleep(50);
    }
  }

  /** As a crash would: there is no checkpoint, and the next start has to recover. */
  async function crash() {
    if (child.exitCode === null && child.kill('SIGQUIT')) await once(child, 'exit');
  }

  if (user) await chown(folder, user.uid, user.gid);

  const initdb = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await promisify(execFile)(join(POSTGRES, '../initdb'), initdb, options);
  await start();

  return {
    url,
    start,
    crash,

    async close() {
      await crash();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** The address of a new database, for an owner with no other rights. */
export async function databaseAt(serverUrl: string, name: string) {
  await run(serverUrl, `create role ${name} login`);
  await run(serverUrl, `create database ${name} owner ${name}`);

  return serverUrl.replace('postgres@', `${name}@`) + name;
}

/** The address of a role with a schema of its own, made if need be. It costs far less than a database. */
export async function schemaAt(serverUrl: string, name: string) {
  await run(serverUrl, `create role ${name} login; create schema authorization ${name}`).catch(
    (error) => {
      if (!/already exists|duplicate key/.test(error.message)) throw error;
    },
  );

  return `${serverUrl.replace('postgres@', `${name}@`)}postgres`;
}

export async function run(url: string, statement: string) {
  const client = new pg.Client(url);

  try {
    await client.on('error', () => {}).connect();
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/*
 * Runs a program as the first process of new namespaces, where the only network is loopback. Each
 * socket is named for a port, and leads to that port outside. All that it started ends with it.
 */

const [sockets, program, ...args] = process.argv.slice(2);

execFileSync('ip', ['link', 'set', 'lo', 'up']);

for (const socket of JSON.parse(sockets)) {
  const server = createServer((inside) => {
    const outside = connect(socket).on('error', () => inside.destroy());
    inside
      .on('error', () => outside.destroy())
      .pipe(outside)
      .pipe(inside);
  });

  await once(server.listen(Number(basename(socket)), '127.0.0.1'), 'listening');
}

const [status] = await once(spawn(program, args, { stdio: 'inherit' }), 'exit');

// On a busy machine, a session's last events may take longer than its last hook waits for them.
const isSending = () =>
  readdirSync(`${process.env.HOME}/.swarmdeck/hooks`).some((name) => name.startsWith('session-'));

for (let waited = 0; waited < 3000 && isSending(); waited += 50) await sleep(50);
process.exit(status ?? 1);

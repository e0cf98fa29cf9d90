import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endGroup, untilListening } from './programs.ts';

export const NGINX = '/usr/sbin/nginx';

export const SITE_ACCOUNT = { username: 'watcher', password: 'only-for-this-test' };

/**
 * Runs one of the files in deploy/ as it ships, but for the example's addresses and paths.
 * `changes` holds those that depend on the test.
 */
export async function startNginx(file: string, port: number, changes: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), 'swarmdeck-nginx-'));

  const replacements = {
    'listen 443': `listen 127.0.0.1:${port}`,
    'https://deck.example.com': `https://127.0.0.1:${port}`,
    '/etc/swarmdeck': folder,
    '/var/log/nginx': folder,
    ...changes,
  };

  let site = await readFile(new URL(`../../deploy/${file}`, import.meta.url), 'utf8');
  for (const [from, to] of Object.entries(replacements)) site = site.replaceAll(from, to);

  const digest = createHash('sha1').update(SITE_ACCOUNT.password).digest('base64');
  await writeFile(join(folder, 'htpasswd'), `${SITE_ACCOUNT.username}:{SHA}${digest}\n`);
  await writeFile(join(folder, 'nginx.conf'), mainConfiguration(site));
  makeCertificate(folder);

  const child = spawn(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], {
    detached: true,
  });
  await untilListening(child, port);

  return {
    origin: `https://127.0.0.1:${port}`,
    folder,

    async close() {
      await endGroup(child);
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function mainConfiguration(site: string) {
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );

  return `
    daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
      include /etc/nginx/mime.types;
      access_log off;
      ${temporaryPaths.join('\n')}
      ${site}
    }`;
}

function makeCertificate(cwd: string) {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout tls.key -out tls.crt';

  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
}

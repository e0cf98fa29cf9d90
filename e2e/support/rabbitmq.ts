import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePorts } from '../../server/testing/ports.ts';
import { endGroup, untilListening } from './programs.ts';

/** Debian's /usr/sbin wrapper would switch user and use the system's own folders. */
export const RABBITMQ = process.env.SWARMDECK_RABBITMQ ?? '/usr/lib/rabbitmq/bin/rabbitmq-server';

/** RabbitMQ reads a backslash in CONNECT as an escape, so the passcode has one. */
export const RABBIT_ACCOUNT = { login: 'approver', passcode: 'only\\for-this-test' };

/** It may not read requests, or publish anything. */
export const RABBIT_ONLOOKER = { login: 'onlooker', passcode: 'also-for-this-test' };

/** The only virtual host that the accounts may use. */
export const RABBIT_HOST = 'agents';

const LOOPBACK_ONLY = '-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}';

/** One scheduler that does not spin leaves the browser some processor. */
const ONE_CORE = '+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none';

/** A real RabbitMQ cluster of `size` nodes with Web STOMP, in a scratch folder and on free ports. */
export async function startRabbit(size: number, { usesEveryCore = false } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'swarmdeck-rabbitmq-'));
  const [epmdPort = 0, ...ports] = await freePorts(1 + 2 * size);
  const names = Array.from({ length: size }, (_, index) => `node${index}@localhost`);
  const definitionsFile = join(folder, 'definitions.json');
  const children: ChildProcess[] = [];

  const shared = {
    PATH: process.env.PATH,
    HOME: folder,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: String(epmdPort),
  };

  async function launch(program: string, port: number, env = {}) {
    const child = spawn(program, { cwd: folder, env: { ...shared, ...env }, detached: true });
    children.unshift(child);
    await untilListening(child, port);

    return child;
  }

  async function startNode(name: string, socketPort: number, clusterPort: number) {
    const configFile = join(folder, `${name}.conf`);
    await writeFile(configFile, configuration(socketPort, names, definitionsFile));

    const child = await launch(RABBITMQ, socketPort, {
      RABBITMQ_NODENAME: name,
      RABBITMQ_DIST_PORT: String(clusterPort),
      RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: usesEveryCore
        ? LOOPBACK_ONLY
        : `${LOOPBACK_ONLY} ${ONE_CORE}`,
      RABBITMQ_CONF_ENV_FILE: join(folder, 'none'),
      RABBITMQ_CONFIG_FILE: configFile,
      RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'plugins'),
      RABBITMQ_MNESIA_BASE: join(folder, 'data'),
      RABBITMQ_LOG_BASE: join(folder, 'log'),
    });

    return {
      url: `ws://127.0.0.1:${socketPort}/ws`,
      /** As a crash or a power cut would: the node says no goodbye. */
      kill: () => endGroup(child),
    };
  }

  async function close() {
    for (const child of children) await endGroup(child);
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    await writeFile(join(folder, 'plugins'), '[rabbitmq_web_stomp].');
    await writeFile(definitionsFile, JSON.stringify(definitions()));
    await launch('epmd', epmdPort);

    // One at a time, so that the second finds the first and joins it.
    const nodes = [];
    for (const [index, name] of names.entries()) {
      nodes.push(await startNode(name, ports[2 * index] ?? 0, ports[2 * index + 1] ?? 0));
    }

    return { nodes, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function configuration(socketPort: number, cluster: string[], definitionsFile: string) {
  return [
    'listeners.tcp = none',
    'stomp.listeners.tcp = none',
    'web_stomp.tcp.ip = 127.0.0.1',
    `web_stomp.tcp.port = ${socketPort}`,
    `load_definitions = ${definitionsFile}`,
    'cluster_formation.peer_discovery_backend = classic_config',
    'cluster_formation.discovery_retry_limit = 1',
    ...cluster.map(
      (name, index) => `cluster_formation.classic_config.nodes.${index + 1} = ${name}`,
    ),
    '',
  ].join('\n');
}

function definitions() {
  const vhost = RABBIT_HOST;
  const accounts = [RABBIT_ACCOUNT, RABBIT_ONLOOKER];
  const all = '.*';

  return {
    vhosts: [{ name: '/' }, { name: vhost }],
    users: accounts.map(({ login, passcode }) => ({ name: login, password: passcode, tags: '' })),
    permissions: accounts.map(({ login }) => ({
      user: login,
      vhost,
      configure: all,
      write: all,
      read: all,
    })),
    topic_permissions: [
      {
        user: RABBIT_ONLOOKER.login,
        vhost,
        exchange: 'amq.topic',
        write: '^$',
        read: '^(?!agent-commands)',
      },
    ],
  };
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { daemonAt, discoverDaemon } from './daemon.ts';
import { startRecorder } from './testing/recorder.ts';
import { scratchFolder, serveScratchPage } from './testing/scratch.ts';

const announcement = (url: string) => JSON.stringify({ url, pid: 1, version: '0.0.1' });

describe('finding the local daemon', () => {
  it('follows it to a new port and token after a restart', async () => {
    const [before, after] = [await startRecorder(), await startRecorder()];
    const SWARM_HOME = scratchFolder({ 'daemon.json': announcement(before.url), token: 'old\n' });
    const server = await serveScratchPage({ env: { SWARM_HOME } });

    await fetch(server.at('proxy/swarmd/v1/state'));
    writeFileSync(join(SWARM_HOME, 'daemon.json'), announcement(after.url));
    writeFileSync(join(SWARM_HOME, 'token'), 'new\n');
    await fetch(server.at('proxy/swarmd/v1/state'));

    expect(server.lines[0]).toContain(`local Swarm daemon 0.0.1 at ${before.url}`);
    expect(server.key).toBeTruthy();
    expect(before.requests.at(-1).headers.authorization).toBe('Bearer old');
    expect(after.requests.at(-1).headers.authorization).toBe('Bearer new');
  });

  it('looks in ~/.swarm, unless SWARM_URL names one that answers', async () => {
    const [announced, named] = [await startRecorder(), await startRecorder()];
    const HOME = scratchFolder({ '.swarm/daemon.json': announcement(announced.url) });

    expect((await discoverDaemon({ HOME }))?.url).toBe(announced.url);
    expect((await discoverDaemon({ HOME, SWARM_URL: named.url }))?.url).toBe(named.url);
  });

  it('is not fooled by a file that a killed daemon left, or by what took its port', async () => {
    const stranger = await startRecorder((response) => response.end('<html>'));
    const SWARM_HOME = scratchFolder({ 'daemon.json': announcement(stranger.url), token: 'kept' });

    expect(await discoverDaemon({ SWARM_HOME })).toBeUndefined();
    expect(stranger.requests[0].headers.authorization).toBeUndefined();

    await stranger.close();
    expect(await discoverDaemon({ SWARM_HOME })).toBeUndefined();
  });

  it('is not done when any source is given', async () => {
    const [daemon, relay] = [await startRecorder(), await startRecorder()];
    const SWARM_HOME = scratchFolder({ 'daemon.json': announcement(daemon.url) });
    const server = await serveScratchPage({ relay: relay.socketUrl, env: { SWARM_HOME } });
    const config = await (await fetch(server.at('config.json'))).json();

    expect([config.swarmd, config.graymatter]).toEqual([undefined, undefined]);
    expect(config.didactyl.relays).toEqual([relay.socketUrl]);
    expect(daemon.requests).toEqual([]);
  });
});

describe("the daemon's token", () => {
  it('comes from the environment before the file, and from the file only for this machine', async () => {
    const SWARM_HOME = scratchFolder({ token: 'from-file\n' });
    const tokenFor = async (url: string, env = {}) =>
      (await daemonAt(url, { SWARM_HOME, ...env }).locate()).token;

    expect(await tokenFor('http://localhost:1')).toBe('from-file');
    expect(await tokenFor('http://localhost:1', { SWARMDECK_SWARMD_TOKEN: 'set' })).toBe('set');
    expect(await tokenFor('https://daemon.example')).toBeUndefined();
  });
});

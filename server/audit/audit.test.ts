import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { startDaemon } from '../../mock-server/index.ts';
import { hashOfEntry } from '../../src/protocol/auditTrail.ts';
import { verifyAudit } from '../../src/protocol/verifyAudit.ts';
import { teamServer } from '../people/testing/teamServer.ts';
import { ServerSecret } from '../secret.ts';
import { openTestDatabase, secretOf } from '../testing/database.ts';
import { keep } from '../testing/scratch.ts';
import { AuditTrail } from './trail.ts';

async function linesOf(trail) {
  const lines = [];
  for await (const line of trail.export()) lines.push(line);

  return lines;
}

async function exportOf({ dataDir }) {
  const lines = await linesOf(
    new AuditTrail(await keep(openTestDatabase(dataDir)), await secretOf(dataDir)),
  );
  return { lines, entries: lines.slice(1, -1).map((line) => JSON.parse(line)) };
}

/** The header, five entries and the head. */
async function sample(secret = new ServerSecret()) {
  const trail = new AuditTrail(await keep(openTestDatabase()), secret);

  for (const by of ['ada', 'bo', 'cy', 'di', 'ed']) {
    await trail.note({
      type: 'vote',
      by,
      request: { id: by, backend: '' },
      content: { reason: `Fine by ${by} ✓` },
    });
  }

  return linesOf(trail);
}

describe('the audit trail', () => {
  it('names who did each thing, holds no secret, and stays whole when a request is erased', async () => {
    const daemon = await keep(startDaemon());
    const env = { SWARMDECK_SWARMD_TOKEN: daemon.token };
    const server = await teamServer({ swarmd: daemon.url, env });
    const ada = await server.join('ada', 'approver');
    const shipper = await server.addAgent('shipper');

    await shipper.call('POST', 'v1/requests', {
      id: 'r1',
      title: 'Ship 4.15',
      command: 'DB_PASS=hunter2x ./ship',
    });
    await ada.call('POST', 'v1/requests/r1/reveal');
    await ada.vote('r1', { reason: 'Looks right' });
    await server.asOwner('POST', 'v1/requests/r1/revocation', { reason: 'Frozen' });
    await server.asOwner('POST', 'proxy/swarmd/v1/incidents/ack', {});
    await server.asOwner('DELETE', 'v1/agent-tokens/shipper');

    const before = await exportOf(server);

    expect(before.entries.map(({ type, by }) => `${type} by ${by}`)).toEqual([
      'policy by (config file)',
      'person-added by owner',
      'link-made by owner',
      'device-added by ada',
      'agent-added by owner',
      'request by shipper',
      'reveal by ada',
      'vote by ada',
      'ruling by ada',
      'revocation by owner',
      'swarmd-action by owner',
      'agent-removed by owner',
    ]);
    expect(before.lines.join()).toMatch(/Ship 4\.15.*Looks right/);
    expect(before.lines.join()).not.toContain('hunter2x');

    await server.asOwner('POST', 'v1/requests/r1/erasure');
    const after = await exportOf(server);

    expect(after.lines.join()).not.toMatch(/Ship 4\.15|Looks right|Frozen/);
    expect(after.entries.at(-1)).toMatchObject({ type: 'erasure', by: 'owner', request: 'r1' });
    expect(await verifyAudit(after.lines)).toMatchObject({ isIntact: true, entries: 13 });
  });

  it('notes the policy once, however often the server starts with it', async () => {
    const server = await teamServer({ guardrails: { releaseOwners: ['ada'] } });
    await server.restart();

    expect((await exportOf(server)).entries).toMatchObject([
      { type: 'policy', details: { releaseOwners: ['ada'] } },
    ]);
  });
});

describe('checking an export', () => {
  it('passes one that was saved on Windows, and gives its key', async () => {
    const secret = new ServerSecret();
    const lines = (await sample(secret)).map((line, index) => `${index ? '' : '\uFEFF'}${line}\r`);

    expect(await verifyAudit([...lines, ''], secret.publicKey)).toMatchObject({
      isIntact: true,
      entries: 5,
      key: secret.publicKey,
    });
  });

  it.each([
    [
      'a changed name',
      (lines) => lines.with(3, lines[3].replace('"by":"cy"', '"by":"eve"')),
      3,
      /changed/,
    ],
    ['changed words', (lines) => lines.with(2, lines[2].replace('Fine', 'Not fine')), 2, /changed/],
    [
      'words that are gone',
      (lines) => lines.with(2, lines[2].replace(/,"content":.*/, '}')),
      2,
      /no erasure/,
    ],
    [
      'a name given twice',
      (lines) => lines.with(4, lines[4].replace('{', '{"by":"eve",')),
      4,
      /changed/,
    ],
    ['a dropped entry', (lines) => lines.toSpliced(2, 1), 2, /dropped/],
    ['a dropped last entry', (lines) => lines.toSpliced(5, 1), 5, /cut off/],
    ['a missing end', (lines) => lines.slice(0, 4), 4, /cut off/],
    ['a torn line', (lines) => [...lines.slice(0, 3), lines[3].slice(0, 40)], 3, /cut off/],
  ])('names the first entry at fault for %s', async (_what, tamper, entry, reason) => {
    const verdict = await verifyAudit(tamper(await sample()));
    expect(verdict).toMatchObject({
      isIntact: false,
      entry,
      reason: expect.stringMatching(reason),
    });
  });

  it('finds an entry that was changed and hashed afresh', async () => {
    const lines = await sample();
    const forged = { ...JSON.parse(lines[5]), by: 'eve' };

    expect(
      await verifyAudit(lines.with(5, JSON.stringify({ ...forged, hash: hashOfEntry(forged) }))),
    ).toMatchObject({ isIntact: false, entry: 5 });
  });

  it('refuses a whole trail under another key, once the key is pinned', async () => {
    expect(await verifyAudit(await sample(), new ServerSecret().publicKey)).toMatchObject({
      isIntact: false,
      reason: expect.stringMatching(/another key/),
    });
  });

  it('refuses a change to any one character after the header', async () => {
    const [header, ...lines] = await sample();
    const text = lines.join('\n');

    const property = fc.asyncProperty(fc.nat(text.length - 1), async (at) => {
      const changed = text.slice(0, at) + (text[at] === 'x' ? 'A' : 'x') + text.slice(at + 1);
      expect((await verifyAudit([header, ...changed.split('\n')])).isIntact).toBe(false);
    });

    await fc.assert(property, { seed: 7, numRuns: 150 });
  });
});

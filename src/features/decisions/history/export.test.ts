import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aDecision } from '../../../model/testing/decisions.ts';
import { toCsv } from './csv.ts';
import { historyAsCsv, historyAsJson } from './export.ts';
import { historyOf } from './records.ts';

const ruling = {
  by: 'owner',
  basis: 'unverified',
  at: 60_000,
  reason: 'Change freeze',
  proof: null,
};

const denied = aDecision({
  open: false,
  state: 'denied',
  ruling,
  facts: [{ label: 'Branch', value: 'main', mono: true }],
  criteria: ['Health check passes'],
  checks: [{ label: 'Host is allowed', result: 'pass', binding: true }],
  proofClaim: { graphId: 'graph-1', graphSha256: 'ab'.repeat(32), archiveBase64: 'AAAA' },
});

const selection = (decision, query = '') => ({
  decisions: [decision],
  query,
  withheld: null,
  at: 120_000,
});
const exported = (decision) => JSON.parse(historyAsJson(selection(decision))).decisions[0];

describe('the JSON export', () => {
  it('still holds all that the first version did', () => {
    const sample = readFileSync(new URL('samples/decisions-v1.json', import.meta.url), 'utf8');

    expect(JSON.parse(historyAsJson(selection(denied)))).toMatchObject(JSON.parse(sample));
  });

  it('says how far the ruling is believed, what ran, and what was searched for', () => {
    const approved = aDecision({
      ...denied,
      ruling: { ...ruling, basis: 'verified', receipt: 'a.b.c' },
      outcome: { status: 'failed', by: 'worker', at: 0, note: 'Exit 1' },
    });

    expect(JSON.parse(historyAsJson(selection(approved, 'freeze')))).toMatchObject({
      filter: { q: 'freeze' },
      decisions: [
        { verified: true, claimed: false, receipt: 'a.b.c', outcome: { status: 'failed' } },
      ],
    });
  });

  it('reads "unknown" for a decider whom the backend omits', () => {
    expect(exported({ ...denied, ruling: { ...ruling, by: null } }).decidedBy).toBe('unknown');
    expect(exported({ ...denied, ruling: null }).decidedBy).toBe('unknown');
  });

  it('names no decider for a request that ran out', () => {
    const expired = aDecision({ state: 'expired', deadline: { at: 5_000, outcome: 'expires' } });

    expect(exported(expired)).toMatchObject({
      decidedBy: null,
      decidedAt: '1970-01-01T00:00:05.000Z',
    });
  });

  it('survives a time that no date can hold', () => {
    expect(exported({ ...denied, askedAt: 1e20 }).askedAt).toBeNull();
  });
});

describe('the CSV export', () => {
  it('keeps the first version’s columns in their places', () => {
    expect(historyAsCsv(selection(denied))).toContain(
      '"id","source","kind","state","asked_at","asked_by","decided_at","decided_by","claimed",' +
        '"reason","changed_afterwards","delivery","alarm","proof","title","request","overtaken",',
    );
  });

  it('gives who, when, why, the whole request and the filter', () => {
    const facts = [{ label: 'Branch', value: 'main', warning: 'Not a release branch' }];
    const csv = historyAsCsv(
      selection({ ...denied, facts, parents: ['Lead', 'Planner'] }, 'freeze'),
    );

    expect(csv).toContain(
      '"1970-01-01T00:01:00.000Z","owner","true","Change freeze","false","","","","Deploy rc-6 to loki",' +
        '"Command: make deploy\nBranch: main (warning: Not a release branch)\n' +
        'Criterion: Health check passes\nGuardrail (pass): Host is allowed\n' +
        'Delegated by: Lead › Planner\nAsker in the directory: linked\n' +
        `Proof named: graph-1 ${'ab'.repeat(32)}","false",`,
    );
    expect(csv).toMatch(/"false","unverified",.*"freeze",""\r\n$/);
  });

  it('leaves ordinary text as it is', () => {
    expect(toCsv([['a, "b"', 'rm -rf x; ls', 'größe']])).toBe(
      '\uFEFF"a, ""b""","rm -rf x; ls","größe"\r\n',
    );
  });

  it.each(['=1+1', '+1', '-1', '@SUM(A1)', '  =1', '＝1'])('disarms a cell of %j', (text) => {
    expect(toCsv([[text]])).toBe(`\uFEFF"'${text}"\r\n`);
  });

  it('starts no cell with a formula, whichever separator the spreadsheet expects', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'=+-@;\t\r\n "a') });

    fc.assert(
      fc.property(cell, (text) => {
        const pieces = toCsv([[text]])
          .slice(1)
          .split(/[;\t\r\n]/);

        for (const piece of pieces) expect(piece).not.toMatch(/^[" ]*[=+\-@]/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('history', () => {
  it('holds the closed requests, newest first', () => {
    const later = aDecision({ key: 'later', open: false, ruling: { ...ruling, at: 90_000 } });

    expect(historyOf([denied, aDecision({ key: 'open' }), later])).toEqual([later, denied]);
  });

  it('takes the newer of the page’s copy and the server’s, and a record over an own row', () => {
    const copy = (version, title) => ({
      ...denied,
      key: 'record',
      isRecorded: true,
      version,
      title,
    });
    const titles = (held, fetched) => historyOf(held, fetched).map(({ title }) => title);

    expect(titles([copy(2, 'held')], [copy(1, 'fetched')])).toEqual(['held']);
    expect(titles([copy(1, 'held')], [copy(2, 'fetched')])).toEqual(['fetched']);
    expect(titles([denied], [copy(1, 'fetched')])).toEqual(['fetched']);
  });

  it('is searched by decider, reason and command together', () => {
    expect(historyOf([denied], [], 'OWNER freeze make')).toEqual([denied]);
    expect(historyOf([denied], [], 'owner thaw')).toEqual([]);
  });
});

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aDecision } from '../../../model/testing/decisions.ts';
import { toCsv } from './csv.ts';
import { historyAsCsv, historyAsJson } from './export.ts';
import { historyOf, matchesQuery } from './records.ts';

const ruling = { by: 'owner', claimed: true, at: 60_000, reason: 'Change freeze', proof: null };

const denied = aDecision({
  open: false,
  state: 'denied',
  ruling,
  facts: [{ label: 'Branch', value: 'main', mono: true }],
  criteria: ['Health check passes'],
  checks: [{ label: 'Host is allowed', result: 'pass', binding: true }],
  proofClaim: { graphId: 'graph-1', graphSha256: 'ab'.repeat(32), archiveBase64: 'AAAA' },
});

const exported = (decision) => JSON.parse(historyAsJson([decision], 0)).decisions[0];

describe('the JSON export', () => {
  it('still holds all that the first version did', () => {
    const sample = readFileSync(new URL('samples/decisions-v1.json', import.meta.url), 'utf8');

    expect(JSON.parse(historyAsJson([denied], 120_000))).toMatchObject(JSON.parse(sample));
  });

  it('gives the request that was ruled on, not a later one', () => {
    const changed = aDecision({ ...denied, title: 'Deploy rc-7', ruledRequest: denied });

    expect(exported(changed)).toMatchObject({
      changedAfterwards: true,
      request: { title: 'Deploy rc-6 to loki' },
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
  it('gives who, when, why and the request', () => {
    expect(historyAsCsv([denied])).toContain(
      '"1970-01-01T00:01:00.000Z","owner","true","Change freeze","false","","","","Deploy rc-6 to loki",' +
        '"Command: make deploy\nBranch: main\nCriterion: Health check passes\n' +
        'Guardrail (pass): Host is allowed","false"\r\n',
    );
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
    const later = aDecision({ id: 'later', open: false, ruling: { ...ruling, at: 90_000 } });

    expect(historyOf([denied, aDecision({ id: 'open' }), later])).toEqual([later, denied]);
  });

  it('holds a ruling that no longer stands, while its request waits again', () => {
    const overtaken = [{ state: 'approved', askedAt: 500, ruling, ruledRequest: denied }];
    const history = historyOf([aDecision({ title: 'Deploy rc-7', overtaken })]);

    expect(history.map(exported)).toMatchObject([
      { state: 'approved', overtaken: true, request: { title: 'Deploy rc-6 to loki' } },
    ]);
  });

  it('is searched by decider, reason and command together', () => {
    expect(matchesQuery(denied, 'OWNER freeze make')).toBe(true);
    expect(matchesQuery(denied, 'owner thaw')).toBe(false);
  });
});

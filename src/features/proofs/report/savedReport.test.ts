import { expect, it } from 'vitest';
import { examine } from '../../../chio/examine.ts';
import { forge, NOW, TRUST, withCopy } from '../../../chio/testing/forge.ts';
import { savedReport, savedReportName } from './savedReport.ts';

async function resultOf(edits, changes = {}, path = 'in/My proof.tgz') {
  const bundle = { path, notes: [], files: await forge(edits) };
  const examination = await examine(bundle, TRUST);
  return { ...examination, bundle, keys: [], atMs: NOW, isAsOf: false, ...changes };
}

it('puts our verdict, its reasons and the time used round Chio’s report', async () => {
  const incomplete = { 'claimSet.claims': withCopy({ claim_id: 'claim.finding.x' }) };

  expect(savedReport(await resultOf(incomplete))).toMatchObject({
    verdict: 'incomplete',
    reasons: [expect.stringContaining('Not checked: Claims outside swarm authority')],
    report: { schema: 'chio.swarm.authority-verifier-report.v1' },
  });
  expect(savedReport(await resultOf({}, { isAsOf: true }))).toMatchObject({
    verdict: 'verified',
    reasons: [],
    timeUsed: '2027-01-15T08:00:01.000Z',
    timeChosenByReviewer: true,
  });
  expect(savedReport(await resultOf({ 'epoch.revokedTaskIds': ['task-test'] }))).toMatchObject({
    verdict: 'rejected',
    reasons: ['swarm task is revoked: task-test'],
    report: null,
  });
});

it('names the file after the bundle, or after the graph of loose files', async () => {
  expect(savedReportName(await resultOf({}))).toBe('My-proof.tgz-verified-20270115T080001Z.json');
  expect(savedReportName(await resultOf({}, {}, ''))).toBe('graph-verified-20270115T080001Z.json');
});

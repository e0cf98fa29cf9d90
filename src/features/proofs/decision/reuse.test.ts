import { expect, it } from 'vitest';
import { aDecision } from '../../../model/testing/decisions.ts';
import { othersUsingItsProof } from './reuse.ts';

it('finds the other requests that name the same graph, or were answered on it', () => {
  const naming = (key: string, graphSha256: string, ruling = null) =>
    aDecision({ key, ruling, proofClaim: { graphId: key, graphSha256, archiveBase64: null } });
  const all = [
    naming('this', 'ab'),
    naming('same', 'AB'),
    naming('other', 'cd'),
    naming('answered', 'cd', { proof: { graphSha256: 'ab' } }),
  ];

  expect(othersUsingItsProof(all[0], all).map(({ key }) => key)).toEqual(['same', 'answered']);
});

import { describe, expect, it } from 'vitest';
import { aDecision, aLink, DEFAULT_GUARDRAILS } from '../../../model/testing/decisions.ts';
import { queueMatcher } from './useQueueFilter.ts';

const from = (name) => ({ ...aDecision().asker, name });

const requests = [
  aDecision({ id: 'qa', asker: from('builder') }),
  aDecision({
    id: 'production',
    asker: from('releaser'),
    environments: ['production'],
    productionTarget: 'thor',
  }),
  aDecision({ id: 'notice', asker: from('builder'), source: 'swarmd', choices: [] }),
  aDecision({ id: 'deny-only', asker: from('releaser'), choices: ['deny'] }),
];

function listed(query, { readOnly = false, roles = [] } = {}) {
  const identity = { username: 'ann', displayName: 'ann', principalId: null, roles };
  const config = { guardrails: DEFAULT_GUARDRAILS, readOnly };
  const matches = queueMatcher(new URLSearchParams(query), [aLink({ identity })], config);

  return requests.filter(matches).map(({ id }) => id);
}

describe('the queue’s filter', () => {
  it.each([
    ['', ['qa', 'production', 'notice', 'deny-only']],
    ['source=swarmd', ['notice']],
    ['agent=builder', ['qa', 'notice']],
    ['agent=build', []],
    ['agent=releaser&environment=production', ['production']],
    ['can=other', []],
  ])('lists what matches "%s"', (query, ids) => {
    expect(listed(query)).toEqual(ids);
  });

  it('leaves notices, and production for someone without the role, out of "I can answer"', () => {
    expect(listed('can=answer')).toEqual(['qa', 'deny-only']);
    expect(listed('can=answer', { roles: [DEFAULT_GUARDRAILS.productionRole] })).toEqual([
      'qa',
      'production',
      'deny-only',
    ]);
  });

  it('has nothing that a read-only console can answer', () => {
    expect(listed('can=answer', { readOnly: true })).toEqual([]);
  });
});

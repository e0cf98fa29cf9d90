import { expect, it } from 'vitest';
import { aDecision } from '../../../model/testing/decisions.ts';
import { doubtsAbout } from './doubtsAbout.ts';

const request = aDecision({ origin: 'bus', arrivedAt: 100, doubts: ['Its clock is off.'] });
const link = (state, gaps = []) => ({ state, gaps });

it('doubts a request only for a gap that ends after it came', () => {
  expect(doubtsAbout(request, link('live', [{ from: 0, to: 100 }]))).toEqual(request.doubts);
  expect(doubtsAbout(request, link('live', [{ from: 0, to: 101 }]))).toHaveLength(2);
});

it('calls an asker quiet only while we could have heard it', () => {
  expect(doubtsAbout(request, link('live'), { presence: 'stale' }).at(-1)).toContain('gone quiet');
  expect(doubtsAbout(request, link('down'), { presence: 'stale' })).toEqual(request.doubts);
  expect(doubtsAbout(request, link('live'), { presence: 'online' })).toEqual(request.doubts);
});

it('leaves it to the daemon to withdraw the request of a session that ended', () => {
  const ended = { presence: 'ended' };

  expect(doubtsAbout(request, link('live'), ended).at(-1)).toContain('gone quiet');
  expect(doubtsAbout({ ...request, origin: 'daemon' }, link('live'), ended)).toEqual(
    request.doubts,
  );
});

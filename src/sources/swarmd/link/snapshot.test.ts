import { expect, it } from 'vitest';
import { parseJson } from '../../../protocol/json.ts';
import { revisionOf } from '../inputs.ts';
import { askExhibits } from '../reduce/askExhibits.ts';
import { parseSnapshot } from './snapshot.ts';

function askAbout(id) {
  const pending = `{"requestId":"a","tool":"Purge","askedAt":1,"input":{"account":${id}}}`;
  const runs = parseJson(`[{"id":"r","pending":[${pending}]}]`);

  return parseSnapshot({ seq: 1, projects: [], sessions: [] }, runs).asks[0];
}

it('keeps every digit of an ask, in its revision and after it has been stored', () => {
  const ask = askAbout('9007199254740993');
  const stored = JSON.parse(JSON.stringify(ask));

  expect(askExhibits(stored)[0].text).toContain('"account": 9007199254740993');
  expect(revisionOf(ask)).not.toBe(revisionOf(askAbout('9007199254740992')));
});

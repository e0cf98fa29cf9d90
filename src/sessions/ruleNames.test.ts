import { expect, it } from 'vitest';
import { describeRule } from './ruleNames.ts';

it.each([
  ['destructive_git', 'Git command that can discard work (destructive_git)'],
  ['some_later_rule', 'some later rule (some_later_rule)'],
  ['secrets', 'secrets'],
])('says the rule %s in words, and keeps its id', (id, words) => {
  expect(describeRule(id)).toBe(words);
});

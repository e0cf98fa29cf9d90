import { expect, it } from 'vitest';
import { containsAnswer, disagree } from './answer.ts';

it.each([
  ['13.5', 'It is 13.55', false],
  ['13.5', 'It is 113.5', false],
  ['13.5', 'It is 13.50.', true],
  ['0.5', 'About .5', true],
  ['42', 'It is -42', false],
  ['42', 'It is −42', false],
  ['42', 'We lost -$42', false],
  ['42', 'It is 42.7', false],
  ['42', 'It is 42.0', true],
  ['42', 'Found in 1-42', true],
  ['42', '- 42', true],
  ['-42', 'x = -42', true],
  ['-42', 'x = -420', false],
  ['76,12', 'The sum is 76,127', false],
  ['76 127', 'The sum is 76,127.', true],
  ['76127', 'The sum is 76 127', true],
  ['76127', 'The sum is 76\u202f127, I think', true],
  ['76,127', 'The sum is 176,127', false],
  ['76127', '176,127', false],
  ['76127', '76,127.5', false],
  ['76127', 'Total: 76,127.', true],
  [' 76,127 ', '76127', true],
  ['127', 'The sum is 76 127', false],
  ['1234.5', 'It is 1,234.5', true],
  ['13 km', 'It is 113 km', false],
  ['13 km', 'It is 13  KM', true],
  ['1.2', 'Use 1.2.0', false],
  ['Reykjavik', 'Host it in reykjavik.', true],
  ['many small minds', 'It reads:\nMany  SMALL\nminds', true],
])('judges the known answer %s against “%s” as %s', (known, text, expected) => {
  expect(containsAnswer(text, known)).toBe(expected);
});

it.each([
  [['Below 1000: 76,127', 'Below 1000: 76,128'], null, true],
  [['76127', '4,227 + 71,900 = 76,127', 'Done'], null, false],
  [['Iceland', 'Norway'], 'iceland', true],
  [['5 parts give 17', '17, from 2 workers'], '17', false],
  [['17'], '18', false],
])('says of %j, with the known answer %s, that they disagree: %s', (texts, known, expected) => {
  expect(disagree(texts, known)).toBe(expected);
});

import { expect, it } from 'vitest';
import { describeConformance, fixtureJson } from '../../testing/fixtures.ts';
import { maskJson, maskText, mayHoldSecret } from './index.ts';

describeConformance('reported forms of secrets', () => {
  const { secret, hide, keep } = fixtureJson('reports', 'masking.json');

  it.each(hide)('hides the secret in %j', (input) => {
    expect(mayHoldSecret(JSON.stringify(input))).toBe(true);
    expect(JSON.stringify(maskJson(input))).not.toContain(secret);
  });

  it.each(keep)('keeps $readable in $text', ({ text, readable }) => {
    expect(maskText(text)).toContain(readable);
  });
});

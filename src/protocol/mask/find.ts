import { assignedSecrets } from './assignments.ts';
import { argumentSecrets } from './commandLines.ts';
import { mayHoldSecret } from './hint.ts';
import { withMasksFilled } from './marks.ts';
import { pipedSecrets } from './pipedInput.ts';
import { privateKeyLines } from './privateKeys.ts';
import { groupedSecrets } from './secretGroups.ts';
import { ROLE, readScript } from './shell.ts';
import { merged, type Span, splitSpan } from './span.ts';
import { urlSecrets } from './urls.ts';
import { vendorTokens } from './vendorTokens.ts';

const READERS = [
  vendorTokens,
  privateKeyLines,
  urlSecrets,
  assignedSecrets,
  argumentSecrets,
  pipedSecrets,
  groupedSecrets,
];

const SYNTAX: ReadonlySet<number | undefined> = new Set([ROLE.operator, ROLE.opens, ROLE.closes]);

/** Where the secrets in a text are, in order. No span holds a mask or a shell's operator or quote. */
export function findSecrets(text: string): Span[] {
  if (!mayHoldSecret(text)) return [];

  const script = readScript(withMasksFilled(text));
  const staysVisible = (index: number): boolean =>
    SYNTAX.has(script.roles[index]) || script.text[index] !== text[index];

  return merged(READERS.flatMap((read) => [...read(script)])).flatMap((span) =>
    splitSpan(span, staysVisible),
  );
}

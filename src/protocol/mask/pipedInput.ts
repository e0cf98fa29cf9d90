import { isSecret } from './looks.ts';
import type { Script } from './shell.ts';
import { type Span, textAt } from './span.ts';
import { valueAt } from './values.ts';

const READS_SECRET = String.raw`(?:--(?:password-)?stdin|--with-token|sudo -S|chpasswd|secret (?:set|create|put))\b`;

const ECHO = /\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) /g;
const PIPE = new RegExp(String.raw` ?\|[^;&|\n]{0,200}?${READS_SECRET}`, 'y');
const HERE_STRING = new RegExp(String.raw`${READS_SECRET}[^;&|<\n]{0,200}<<< ?`, 'g');

/** What is fed to a command that reads a secret from its standard input. */
export function* pipedSecrets(script: Script): Generator<Span> {
  const { text } = script;

  for (const pattern of [ECHO, HERE_STRING]) {
    let readTo = 0;

    for (const { 0: head, index } of text.matchAll(pattern)) {
      if (index < readTo) continue;

      const value = valueAt(script, index + head.length);
      const isFed = pattern === HERE_STRING || textAt(PIPE, text, value.end) !== '';

      if (isFed && isSecret(value.text, 'password')) yield* value.parts;
      if (!value.isQuoted) readTo = value.end;
    }
  }
}

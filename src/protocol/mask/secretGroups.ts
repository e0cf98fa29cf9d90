import { isSecret } from './looks.ts';
import { isDescription } from './names.ts';
import type { Script } from './shell.ts';
import type { Span } from './span.ts';
import { valueAt } from './values.ts';

/** A YAML key, with the sign that a diff may put before it. */
const KEY = /^[+-]?( *)([\w.-]+):(?: +|\r?$)/gm;

const KUBERNETES_SECRET = /\bkind: ["']?Secret\b/;

/** YAML values that are secret by where they stand: under `secrets`, or in a Kubernetes Secret. */
export function* groupedSecrets(script: Script): Generator<Span> {
  const isManifest = KUBERNETES_SECRET.test(script.text);
  let group: { indent: number; isData: boolean } | null = null;

  for (const { 0: head, 1: spaces = '', 2: key = '', index } of script.text.matchAll(KEY)) {
    if (group && spaces.length > group.indent) {
      const value = valueAt(script, index + head.length);
      const isFound = group.isData
        ? isSecret(value.text, 'password')
        : !isDescription(key) && isSecret(value.text, 'likely');

      if (isFound) yield* value.parts;
    } else {
      const isData = isManifest && /^(?:data|stringData)$/.test(key);
      const isGroup = isData || /^(?:secrets|credentials|passwords)$/.test(key);

      group = isGroup ? { indent: spaces.length, isData } : null;
    }
  }
}

/** Dots join a word, so that a host is judged whole. */
const WORD = /[\p{L}\p{M}\d_]+(?:\.[\p{L}\p{M}\d_]+){0,20}/gu;

/** Letters of other scripts that can pass for Latin ones. Greek's μ and Δ, say, cannot. */
const LOOK_ALIKE =
  /[\p{sc=Cyrillic}\p{sc=Armenian}\p{sc=Cherokee}ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυϲ\uFF21-\uFF5A\u{1D400}-\u{1D7CB}]/u;

const MAX_WARNINGS = 3;

/** A sentence for each of the first few words that mix Latin letters with look-alikes. */
export function lookAlikeWarnings(text: string): string[] {
  if (!LOOK_ALIKE.test(text)) return [];

  const mixed = text.match(WORD)?.filter((word) => /[a-z]/i.test(word) && LOOK_ALIKE.test(word));

  return [...new Set(mixed)].slice(0, MAX_WARNINGS).map((word) => {
    const [letter = ''] = LOOK_ALIKE.exec(word) ?? [];
    const code = letter.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');

    return `“${word.slice(0, 100)}” mixes look-alike scripts: its “${letter}” is U+${code}, not a Latin letter.`;
  });
}

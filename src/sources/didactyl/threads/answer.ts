/** Digits in groups of three, set apart by commas, spaces, underscores or apostrophes. */
const GROUPED = String.raw`\d{1,3}(?:[,_'’ \u00a0\u2009\u202f]\d{3})+(?!,?\d)(?:\.\d+)*`;

/** A dash is a sign only where it does not join two things, as it does in the range 1-42. */
const SIGN = String.raw`(?<![a-z\d)\]%-])[-−–]`;

const NUMBER = new RegExp(
  String.raw`(${SIGN}\p{Sc}?)?(${GROUPED}|\d+(?:[,.]\d+)*|(?<![\p{L}.)])\.\d+)`,
  'giu',
);

const WHOLLY_GROUPED = new RegExp(`^${GROUPED}$`, 'u');

/** Numbers are compared whole and by value, so 13.55 does not pass for 13.5, nor -42 for 42. */
export function containsAnswer(text: string, knownAnswer: string): boolean {
  return comparable(text).includes(comparable(knownAnswer.trim()));
}

/**
 * Texts disagree if only some contain the known answer or, where none does, if two of them each
 * give a number that the other lacks. One that merely adds its workings agrees.
 */
export function disagree(texts: string[], knownAnswer: string | null): boolean {
  const right = texts.filter((text) => knownAnswer !== null && containsAnswer(text, knownAnswer));
  if (right.length > 0) return right.length < texts.length;

  const fewestFirst = texts.map(numbersIn).sort((one, other) => one.size - other.size);

  return fewestFirst.some((numbers, index) =>
    [...(fewestFirst[index - 1] ?? [])].some((number) => !numbers.has(number)),
  );
}

function numbersIn(text: string): Set<string> {
  return new Set([...text.matchAll(NUMBER)].map(([, sign, digits = '']) => spell(sign, digits)));
}

/** Each number stands between marks, so that no part of one can match. */
function comparable(text: string): string {
  return text
    .replace(NUMBER, (_, sign: string | undefined, digits: string) => `\0${spell(sign, digits)}\0`)
    .toLowerCase()
    .replace(/\s+/g, ' ');
}

/** One spelling for each value. What is no plain number, such as 1.2.0 or 76,12, stays as it is. */
function spell(sign: string | undefined, digits: string): string {
  const ungrouped = WHOLLY_GROUPED.test(digits) ? digits.replace(/[^\d.]/g, '') : digits;
  const [, whole, fraction] = /^(\d*)\.(\d*[1-9])?0*$/.exec(ungrouped) ?? [];
  const plain = whole === undefined ? ungrouped : `${whole || 0}${fraction ? `.${fraction}` : ''}`;

  return sign ? `-${plain}` : plain;
}

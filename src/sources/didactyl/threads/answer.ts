const NUMBER = /\d+(?:[,.]\d+)*/g;
const GROUPED = /^\d{1,3}(,\d{3})+$/;

/** Numbers are compared whole, or 176,127 would pass for 76127. */
export function containsAnswer(text: string, knownAnswer: string): boolean {
  // People type the answer as they read it, commas and all.
  const answer = ungrouped(knownAnswer.trim());

  if (/^\d+$/.test(answer)) {
    return (text.match(NUMBER) ?? []).some((number) => ungrouped(number) === answer);
  }
  return plain(text).includes(plain(answer));
}

function ungrouped(number: string): string {
  return GROUPED.test(number) ? number.replaceAll(',', '') : number;
}

function plain(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ');
}

/** Stands where a secret was. Text stored by version 0.1 holds masks with no number. */
export const MASK = /(‹masked(?: \d{1,9})?›)/g;

export function maskNumbered(number: number): string {
  return `‹masked ${number}›`;
}

export const FILLER = '\uE000';

/** Masks as runs of a private-use character, so that a reader sees each as one meaningless word. */
export function withMasksFilled(text: string): string {
  return text.replace(MASK, (mask) => FILLER.repeat(mask.length));
}

/** How many values are masked. Masks with the same number stand for one value. */
export function countMasks(text: string): number {
  const masks = text.match(MASK) ?? [];
  return new Set(masks.map((mask, index) => (mask.includes(' ') ? mask : index))).size;
}

/** The whole text in order, with each mask as a part of its own. */
export function splitAtMasks(text: string): { text: string; isMask: boolean }[] {
  return text
    .split(MASK)
    .map((part, index) => ({ text: part, isMask: index % 2 === 1 }))
    .filter((part) => part.text !== '');
}

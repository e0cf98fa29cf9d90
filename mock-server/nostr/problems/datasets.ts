import type { Draft } from '../identity.ts';
import { type Problem, partsOf, readNumber, type Solver, total, withCommas } from './problem.ts';

const FRAGMENT_TAG = 'poc-fragment';
const CITY_TAG = 'poc-city';

const MESSAGE =
  'many small minds read one shared thread and each carries a single piece until the whole message finally comes home';

/** Invented places. The five largest fall in different parts, so no one result has the answer. */
const CITIES = Object.entries({
  Ardenmere: 640_210,
  Belmarsh: 3_904_115,
  Corvane: 88_730,
  Delling: 1_310_480,
  Eskvale: 402_955,
  Farrow: 2_118_060,
  Gildern: 57_340,
  Halcyon: 4_780_300,
  Isenford: 951_125,
  Jessop: 173_890,
  Korrin: 2_702_440,
  Lumen: 36_415,
  Marrowby: 1_688_905,
  Nethergate: 519_270,
  Orrery: 3_415_620,
  Pinfold: 244_085,
  Quarrel: 1_075_530,
  Rookery: 71_960,
  Sable: 2_466_715,
  Tarn: 808_350,
  Ulverne: 129_605,
  Vesper: 3_250_890,
  Withy: 365_140,
  Xandry: 1_902_275,
  Yewtree: 45_820,
  Zenith: 3_020_820,
  Ashfell: 727_465,
  Bracken: 2_701_990,
  Cinder: 298_710,
  Dovecote: 1_456_035,
});

/** The notes that the two search problems look for. They carry no swarm tag. */
export function dataNotes(): Draft[] {
  const words = MESSAGE.split(' ');

  return [
    ...words.map((word, index) => ({
      content: `Fragment ${index + 1}/${words.length}: ${word}`,
      tags: [['t', FRAGMENT_TAG]],
    })),
    ...CITIES.map(([name, population], index) => ({
      content: `City ${index + 1}/${CITIES.length}: ${name}, population ${population}`,
      tags: [['t', CITY_TAG]],
    })),
  ];
}

/** Fetches the tagged notes from the relay, and reports on those in a part's range. */
function search(tag: string, report: (items: string[]) => string): Solver {
  return async ([from, to], query) => {
    const items = new Map<number, string>();
    for (const note of await query({ kinds: [1], '#t': [tag] })) {
      const [, position, item] = /^\w+ (\d+)\/\d+: (.+)$/.exec(note.content) ?? [];
      if (item) items.set(Number(position), item);
    }

    const positions = Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
    return report(positions.map((position) => items.get(position) ?? '(missing)'));
  };
}

export function fragments(request: string): Problem | undefined {
  if (!/\bfragments?\b/i.test(request)) return undefined;

  const findWords = search(FRAGMENT_TAG, (words) => `Words: ${words.join(' ')}`);

  return {
    title: 'Assemble the message from 20 fragments',
    parts: partsOf([1, 20], 4, findWords),
    combine(results) {
      const phrases = results.map((text) => /Words: (.*)/.exec(text)?.[1]);
      return `The message reads:\n\n${phrases.join(' ')}`;
    },
  };
}

function fiveLargest(lines: string[]): { line: string; population: number }[] {
  return lines
    .map((line) => ({ line, population: readNumber(/, population (\d+)$/.exec(line)?.[1]) }))
    .filter((city) => city.population > 0)
    .sort((a, b) => b.population - a.population)
    .slice(0, 5);
}

export function largestCities(request: string): Problem | undefined {
  if (!/\bcit(y|ies)\b/i.test(request)) return undefined;

  const list = (lines: string[]): string =>
    fiveLargest(lines)
      .map((city) => city.line)
      .join('\n');

  return {
    title: 'Population of the five largest cities',
    parts: partsOf([1, 30], 3, search(CITY_TAG, list)),
    combine(results) {
      const lines = results.flatMap((text) => text.split('\n'));
      const people = total(fiveLargest(lines).map((city) => city.population));
      return `The five largest hold ${withCommas(people)} people.\n\n${list(lines)}`;
    },
  };
}

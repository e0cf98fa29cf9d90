/**
 * A JSON number that a double would change, such as a 64-bit id. It does not survive being stored
 * or posted to a worker, so exact content travels as JSON text.
 */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  /** `stringifyJson` writes it as a number. `JSON.stringify` can only keep the digits in a string. */
  toJSON(): string {
    return this.digits;
  }
}

/** A double holds any 15 digits, so only a longer number or one with an exponent can change. */
const MAY_BE_ROUNDED = /(?:^|[\s:,[])-?(?:[\d.]{16}|[\d.]{1,15}[eE][-+\d])/;

const QUOTE_ESCAPE_OR_NUMBER = /"|\\.|-?\d[\d.eE+-]*/g;

/** Puts back the digits that `JSON.parse` rounded when it read `json` as `parsed`. */
export function withExactNumbers(parsed: unknown, json: string): unknown {
  const quoted = MAY_BE_ROUNDED.test(json) ? quoteRoundedNumbers(json) : json;
  if (quoted.length === json.length) return parsed;

  // The two readings have one shape, and differ only where a number became a string.
  const root = { value: parsed };
  const pairs: [object, object][] = [[root, { value: JSON.parse(quoted) }]];

  for (const [rounded, exact] of pairs) {
    for (const [name, field] of Object.entries(rounded)) {
      const twin = Reflect.get(exact, name);

      if (typeof field === 'object' && field !== null) pairs.push([field, twin]);
      else if (typeof field !== typeof twin) Reflect.set(rounded, name, new ExactNumber(twin));
    }
  }

  return root.value;
}

function quoteRoundedNumbers(json: string): string {
  let isInString = false;

  return json.replace(QUOTE_ESCAPE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    else if (!isInString && isRounded(token)) return `"${token}"`;

    return token;
  });
}

function isRounded(literal: string): boolean {
  const printed = String(Number(literal));
  if (/^-?\d{16,}$/.test(literal)) return printed !== literal;

  return significantDigits(printed) !== significantDigits(literal);
}

function significantDigits(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ''))?.[0] ?? '';
}

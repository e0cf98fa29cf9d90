/**
 * JSON as Chio reads it. `JSON.parse` would keep the last of two equal keys, round integers above
 * 2^53 and take `1.0` for `1`, so a signer and a reviewer could see different values in one file.
 *
 * Momoa, which reads the config file, is not suitable. It takes about four times as long on a
 * bundle's files, overflows the stack on deep nesting, and leaves repeated keys and lone surrogates
 * to its caller.
 */

/** A run of bare digits becomes a bigint. Any other number can never be a count or a time. */
export type Json = null | boolean | string | bigint | number | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export class JsonError extends Error {}

const MAX_JSON_DEPTH = 127;

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const INTEGER = /^\d{1,20}$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids these inside a string.
const STRING_STOP = /["\\\u0000-\u001f]/g;
const LONE_SURROGATE = /\p{Surrogate}/u;
const LITERALS = [
  ['true', true],
  ['false', false],
  ['null', null],
] as const;

/**
 * Under this prototype `__proto__` is a key like any other. With none at all, the engine would
 * store each object as a hash table, which is slower.
 */
const NOTHING = Object.freeze(Object.create(null));

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function parseJson(source: Uint8Array | string): Json {
  const text = typeof source === 'string' ? source : decode(source);
  if (text.startsWith('\ufeff')) throw new JsonError('it starts with a byte order mark');

  return new Parser(text).document();
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function decode(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new JsonError('it is not UTF-8 text');
  }
}

/** Space, line feed, carriage return or tab. */
function isSpace(code: number): boolean {
  return code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09;
}

class Parser {
  readonly #text: string;
  #position = 0;

  constructor(text: string) {
    this.#text = text;
  }

  document(): Json {
    const value = this.#value(0);
    if (this.#peek() !== undefined) throw this.#error('content after the end');
    return value;
  }

  #value(depth: number): Json {
    const next = this.#peek();
    if (next === '"') return this.#string();
    if (next !== '{' && next !== '[') return this.#scalar();

    if (depth === MAX_JSON_DEPTH) throw this.#error(`nesting deeper than ${MAX_JSON_DEPTH} levels`);
    this.#position += 1;
    return next === '{' ? this.#object(depth + 1) : this.#array(depth + 1);
  }

  #object(depth: number): JsonObject {
    const object: JsonObject = Object.create(NOTHING);
    if (this.#accept('}')) return object;

    do {
      if (this.#peek() !== '"') throw this.#error('expected a quoted key');
      const key = this.#string();
      if (key in object) throw this.#error(`repeated key "${key}"`);

      this.#expect(':');
      object[key] = this.#value(depth);
    } while (this.#accept(','));

    this.#expect('}');
    return object;
  }

  #array(depth: number): Json[] {
    const array: Json[] = [];
    if (this.#accept(']')) return array;

    do {
      array.push(this.#value(depth));
    } while (this.#accept(','));

    this.#expect(']');
    return array;
  }

  #string(): string {
    const start = this.#position;
    let escaped = false;
    STRING_STOP.lastIndex = start + 1;

    while (STRING_STOP.test(this.#text)) {
      this.#position = STRING_STOP.lastIndex;
      const stop = this.#text[this.#position - 1];

      if (stop === '"' && escaped) return this.#unescape(this.#text.slice(start, this.#position));
      if (stop === '"') return this.#text.slice(start + 1, this.#position - 1);
      if (stop !== '\\') throw this.#error('a control character inside a string');

      escaped = true;
      STRING_STOP.lastIndex += 1;
    }

    throw this.#error('a string that never ends');
  }

  #unescape(quoted: string): string {
    let value: string;
    try {
      value = JSON.parse(quoted);
    } catch {
      throw this.#error('an invalid escape');
    }

    if (LONE_SURROGATE.test(value)) throw this.#error('half of a surrogate pair');
    return value;
  }

  #scalar(): Json {
    for (const [word, value] of LITERALS) {
      if (!this.#text.startsWith(word, this.#position)) continue;
      this.#position += word.length;
      return value;
    }

    NUMBER.lastIndex = this.#position;
    const written = NUMBER.exec(this.#text)?.[0];
    if (written === undefined) throw this.#error('expected a value');
    if (!Number.isFinite(Number(written))) throw this.#error('a number out of range');

    this.#position += written.length;
    return INTEGER.test(written) ? BigInt(written) : Number(written);
  }

  /** Skips white space and shows what follows it. */
  #peek(): string | undefined {
    const text = this.#text;
    let position = this.#position;
    while (isSpace(text.charCodeAt(position))) position += 1;

    this.#position = position;
    return text[position];
  }

  #accept(mark: string): boolean {
    if (this.#peek() !== mark) return false;
    this.#position += 1;
    return true;
  }

  #expect(mark: string): void {
    if (!this.#accept(mark)) throw this.#error(`expected "${mark}"`);
  }

  #error(fault: string): JsonError {
    if (this.#position >= this.#text.length && fault.startsWith('expected')) {
      return new JsonError(this.#text.trim() === '' ? 'it is empty' : 'it is cut short');
    }

    const before = this.#text.slice(0, this.#position);
    const line = before.split('\n').length;
    const column = this.#position - before.lastIndexOf('\n');
    return new JsonError(`${fault} at line ${line}, column ${column}`);
  }
}

import * as v from 'valibot';
import { isFields, stringifyJson } from '../protocol/json.ts';
import { fieldOf, type SessionEvent } from './event.ts';
import { clipSchema } from './history.ts';

/** A prompt, or a tool's input or output, laid out for reading. */
export interface StoredValue {
  /** An object's fields are set apart, so that their line breaks show as line breaks. */
  parts: { name: string | null; text: string }[];
  /** The length in characters of a value of which the daemon kept only the start. */
  clippedFrom: number | null;
}

/** What the daemon stores of an event but leaves off the stream. Null where it has none. */
export interface Stored {
  prompt: StoredValue | null;
  input: StoredValue | null;
  output: StoredValue | null;
}

export function storedIn(event: SessionEvent): Stored {
  return {
    prompt: layOut(fieldOf(event, 'prompt')),
    input: layOut(fieldOf(event, 'toolInput')),
    output: layOut(fieldOf(event, 'toolResponse')),
  };
}

function layOut(value: unknown): StoredValue | null {
  if (value === undefined || value === null) return null;

  if (v.is(clipSchema, value)) {
    return {
      parts: [{ name: null, text: withLineBreaks(value.preview) }],
      clippedFrom: value.bytes,
    };
  }

  const fields = isFields(value) ? Object.entries(value) : [];
  const parts = fields.map(([name, field]) => ({ name, text: asText(field) }));

  return {
    parts: parts.length > 0 ? parts : [{ name: null, text: asText(value) }],
    clippedFrom: null,
  };
}

/** A preview is the start of some JSON text. It cannot be parsed, but its lines can be set apart. */
function withLineBreaks(preview: string): string {
  return preview.replace(/\\./g, (pair) => (pair === '\\n' ? '\n' : pair));
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : stringifyJson(value, 2);
}

import type { Exhibit } from '../model/decision.ts';
import { type Fields, isFields, parseJson, stringifyJson, text } from '../protocol/json.ts';
import { singleQuoted } from '../protocol/paths.ts';

/** Past this many panels, the rest of the data stays JSON. */
const MAX_EXHIBITS = 200;

/** A longer text reads better in a panel of its own than between quotes. */
const MAX_INLINE_LENGTH = 120;

/** Takes the place of a list's element that has a panel, so that the others keep their positions. */
const SHOWN_ABOVE = '‹shown above›';

const PROSE = { instruction: 'Instruction', description: 'Description', reason: 'Reason' };

const FILE_FIELDS = ['file_path', 'filePath', 'notebook_path', 'path', 'file', 'filename'];
const CONTENT_FIELDS = ['content', 'contents', 'file_text'];

/** How the name of an old text begins, and what stands there in the name of the new one. */
const PAIRS = [
  ['old', 'new'],
  ['before', 'after'],
  ['original', 'modified'],
  ['original', 'updated'],
  ['search', 'replace'],
  ['find', 'replace'],
] as const;

const CODEX_PATCH = /^\s*\*\*\* Begin Patch\r?\n/;
const UNIFIED_DIFF = /^(?:@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@|diff --git )/m;

/** A place in the data, and the file that the nearest object around it names. */
interface Place {
  path: string;
  file?: string;
}

/**
 * A tool's input or a request's data as a person reads it: commands, diffs and texts in panels, and
 * what is left as JSON. Nothing is left out, since any field may change what the request does.
 */
export function exhibitsOf(data: unknown): Exhibit[] {
  if (data === undefined || data === null) return [];

  const known = isFields(data) ? knownFields(data) : { first: [], last: [], others: data };
  const exhibits = [...known.first];
  const rest = extract(known.others, { path: '' }, exhibits);

  exhibits.push(...known.last);

  const isEmpty = rest === undefined || (isFields(rest) && Object.keys(rest).length === 0);
  if (isEmpty) return exhibits;

  return [...exhibits, jsonExhibit(exhibits.length > 0 ? 'Other data' : 'Data', rest)];
}

export function jsonExhibit(label: string, value: unknown): Exhibit {
  return panel('json', label, stringifyJson(value, 2));
}

function panel(kind: Exclude<Exhibit['kind'], 'diff'>, label: string, whole: string): Exhibit {
  return { kind, label, text: whole, clipped: false };
}

/** The command comes first, and remarks about the request come after what it changes. */
function knownFields(data: Fields): { first: Exhibit[]; last: Exhibit[]; others: Fields } {
  const others = new Map(Object.entries(data));
  const command = commandOf(data.command);
  const last: Exhibit[] = [];

  if (command) others.delete('command');

  for (const [name, label] of Object.entries(PROSE)) {
    const prose = text(data[name]);

    if (prose !== undefined && others.delete(name)) last.push(panel('text', label, prose));
  }

  if (isWords(data.links) && others.delete('links')) {
    last.push(panel('text', 'Links', data.links.join('\n')));
  }

  return { first: command ? [command] : [], last, others: Object.fromEntries(others) };
}

function isWords(value: unknown): value is string[] {
  return (
    Array.isArray(value) && value.length > 0 && value.every((word) => typeof word === 'string')
  );
}

function commandOf(command: unknown): Exhibit | null {
  if (isWords(command)) {
    const [program, patch = ''] = command;
    const isPatch = command.length === 2 && program === 'apply_patch' && CODEX_PATCH.test(patch);

    return commandOf(isPatch ? patch : command.map(shellWord).join(' '));
  }

  if (typeof command !== 'string' || command === '') return null;

  return CODEX_PATCH.test(command)
    ? panel('patch', 'Patch', command)
    : panel('command', 'Command', command);
}

/** Quoted as a shell would need it, so that the bounds of each argument show. */
function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : singleQuoted(word);
}

/** Moves what JSON shows badly into `exhibits`. Returns what is left, or undefined if nothing is. */
function extract(value: unknown, place: Place, exhibits: Exhibit[]): unknown {
  if (exhibits.length >= MAX_EXHIBITS) return value;
  if (typeof value === 'string') return extractText(value, place, exhibits);
  if (isFields(value)) return extractFields(value, place, exhibits);
  if (!Array.isArray(value) || value.length === 0) return value;

  const left = value.map((element, index) =>
    extract(element, { ...place, path: `${place.path}[${index}]` }, exhibits),
  );

  if (left.every((element) => element === undefined)) return undefined;
  return left.map((element) => (element === undefined ? SHOWN_ABOVE : element));
}

function extractText(whole: string, place: Place, exhibits: Exhibit[]): unknown {
  // JSON that was packed into a string is opened, if that loses nothing of it.
  const packed = /^[{[]/.test(whole) ? parseJson(whole) : undefined;
  if (packed !== undefined && whole.includes('"') && stringifyJson(packed) === whole) {
    return extract(packed, place, exhibits);
  }

  const isPatch = CODEX_PATCH.test(whole) || UNIFIED_DIFF.test(whole) || place.path === 'diff';
  const isInline = whole.length <= MAX_INLINE_LENGTH && JSON.stringify(whole) === `"${whole}"`;
  if (isInline && place.path !== '') return whole;

  exhibits.push(panel(isPatch ? 'patch' : 'text', place.path || 'Data', whole));
  return undefined;
}

function extractFields(object: Fields, outer: Place, exhibits: Exhibit[]): unknown {
  const fileField = FILE_FIELDS.find((name) => typeof object[name] === 'string');
  const file = fileField ? text(object[fileField]) : outer.file;
  const left = new Map(Object.entries(object));
  const from = exhibits.length;

  for (const { names, before, after } of editsIn(object, fileField !== undefined)) {
    const path = file ?? names.map((name) => pathTo(outer, name)).join(' → ');

    exhibits.push({ kind: 'diff', path, before, after });
    for (const name of names) left.delete(name);
  }

  for (const [name, field] of left) {
    const rest = extract(field, { path: pathTo(outer, name), file }, exhibits);

    if (rest === undefined) left.delete(name);
    else left.set(name, rest);
  }

  const isFileShown = exhibits.slice(from).some((shown) => 'path' in shown && shown.path === file);
  if (fileField && isFileShown) left.delete(fileField);

  return left.size === 0 && exhibits.length > from ? undefined : Object.fromEntries(left);
}

/** A name with a capital is quoted, so that a field cannot pose as one of the card's own labels. */
function pathTo({ path }: Place, name: string): string {
  const step = /^[a-z_][\w-]*$/.test(name) ? name : JSON.stringify(name);
  return path === '' ? step : `${path}.${step}`;
}

interface Edit {
  names: string[];
  before: string;
  after: string;
}

/** Pairs such as `old_string` and `new_string`, or else the whole content of a file. */
function editsIn(object: Fields, namesFile: boolean): Edit[] {
  const edits = Object.keys(object).flatMap((name) =>
    PAIRS.flatMap(([old, fresh]) =>
      name.startsWith(old) ? editOf(object, name, fresh + name.slice(old.length)) : [],
    ),
  );

  if (edits.length > 0 || !namesFile) return edits.slice(0, MAX_EXHIBITS);

  return CONTENT_FIELDS.flatMap((name) => {
    const after = object[name];
    return typeof after === 'string' ? [{ names: [name], before: '', after }] : [];
  });
}

function editOf(object: Fields, oldName: string, newName: string): Edit[] {
  const names = [oldName, newName];
  const [before, after] = names.map((name) => object[name]);

  // `old_path` and `new_path` are a move, and read better under their names.
  if (/path|name|id$/i.test(oldName)) return [];
  if (typeof before === 'string' && typeof after === 'string') return [{ names, before, after }];

  const areStructures = [before, after].every((side) => isFields(side) || Array.isArray(side));
  if (!areStructures) return [];

  return [{ names, before: stringifyJson(before, 2), after: stringifyJson(after, 2) }];
}

import type { Node } from 'jsonc-parser';

/*
 * Edits of JSON text that touch no other byte, and that undo one another. The library's own `modify`
 * lays out the neighbouring lines anew, so a file would not come back as it was.
 */

/** Adds an element to an array or, with `name`, a property to an object, after the others. */
export function append(text: string, parent: Node, value: unknown, name?: string): string {
  const last = parent.children?.at(-1);
  const indent = indentAt(text, parent.offset) + indentUnit(text);
  const label = name === undefined ? '' : `${JSON.stringify(name)}: `;
  const line = `${lineBreak(text)}${indent}${label}${layOut(text, value, indent)}`;

  if (last) return splice(text, endOf(last), endOf(last), `,${line}`);

  const closing = lineBreak(text) + indentAt(text, parent.offset);
  return splice(text, parent.offset + 1, endOf(parent) - 1, line + closing);
}

export function replace(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), layOut(text, value, indentAt(text, node.offset)));
}

/** Removes an element or a property, with its comma. */
export function remove(text: string, node: Node, parent: Node): string {
  const siblings = parent.children ?? [];
  const index = siblings.indexOf(node);
  const [before, after] = [siblings[index - 1], siblings[index + 1]];

  if (before) return splice(text, endOf(before), endOf(node), '');
  if (after) return splice(text, node.offset, after.offset, '');

  return splice(text, parent.offset + 1, endOf(parent) - 1, '');
}

function layOut(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineBreak(text) + indent);
}

function lineBreak(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, from: number, to: number, inserted: string): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

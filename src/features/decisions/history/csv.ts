/** Makes Excel read the file as UTF-8. */
const BYTE_ORDER_MARK = '\uFEFF';

/**
 * Where a spreadsheet could begin a formula: at the start of a cell, and after each character at
 * which one that expects another separator, such as a semicolon, would start a new cell. Some
 * spreadsheets skip leading blanks and quotes, or take the full-width signs for the plain ones.
 */
const FORMULA_START = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g;

/** RFC 4180 text in which an apostrophe stands before whatever could run as a formula. */
export function toCsv(rows: readonly (readonly string[])[]): string {
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(toCell).join(',')}\r\n`).join('');
}

function toCell(text: string): string {
  const inert = text.replace(FORMULA_START, "$1'");

  return `"${inert.replaceAll('"', '""')}"`;
}

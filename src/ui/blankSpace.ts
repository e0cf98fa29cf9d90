/** Blank space that changes what a command does, or that could push its end out of sight. */
const NOTABLE = new RegExp(
  [
    String.raw`(?<lines>(?<=^|\n)(?:[ \t]*\r?\n){3,10000})`,
    String.raw`(?<gap>[ \t]{41,}|\t{9,})`,
    String.raw`(?<ending>(?<![ \t])[ \t]+(?=\r?\n)|(?<=\\)[ \t]+$|\r(?=\n))`,
  ].join('|'),
  'g',
);

export interface Blank {
  start: number;
  end: number;
  /** What is drawn in its place. */
  marker: string;
  /** It stands for whole lines, so a line break follows it. */
  isLines: boolean;
}

export function* notableBlanks(text: string): Generator<Blank> {
  for (const { 0: found, index, groups } of text.matchAll(NOTABLE)) {
    const isLines = groups?.lines !== undefined;
    const marker = groups?.ending ? endingMarker(found) : foldMarker(found, isLines);

    yield { start: index, end: index + found.length, marker, isLines };
  }
}

function endingMarker(found: string): string {
  return found.replaceAll(' ', '·').replaceAll('\t', '\\t').replace('\r', '\\r');
}

function foldMarker(found: string, isLines: boolean): string {
  if (isLines) return `${found.split('\n').length - 1} blank lines`;
  return `${found.length} ${found.includes('\t') ? 'tabs or spaces' : 'spaces'}`;
}

/** Why the line ends of a command may not do what they seem to. */
export function lineEndWarning(command: string): string | null {
  if (/\\(?:[ \t]+\r?|\r)\n/.test(command)) {
    return 'A backslash here is followed by a space or a carriage return (\\r), so it does not continue the line. A shell runs the next line as a separate command.';
  }

  return command.includes('\r\n')
    ? 'Lines here end in CRLF. A shell takes the carriage return (\\r) as part of the last word.'
    : null;
}

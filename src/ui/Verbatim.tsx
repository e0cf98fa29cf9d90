import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { hasHiddenCharacters, type Piece, splitHidden } from './hiddenCharacters.ts';
import { Status } from './Status.tsx';

/** Text with its masks marked and its hidden characters escaped, in the surrounding face. */
export function Revealed({ text }: { text: string }): ReactNode {
  return useMemo(() => splitHidden(text).map(drawPiece), [text]);
}

function drawPiece({ kind, text }: Piece, index: number): ReactNode {
  if (kind === 'text') return text;

  return (
    <mark
      key={index}
      data-mark={kind}
      title={kind === 'mask' ? 'A secret was removed here' : 'An invisible character'}
      className={clsx('px-0.5 text-ground', kind === 'mask' ? 'bg-muted' : 'bg-attention')}
    >
      {text}
    </mark>
  );
}

/** A command or payload, whole and wrapped, with nothing in it able to hide. */
export function Verbatim({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <div className={clsx('min-w-0', className)}>
      <pre
        dir="ltr"
        className="edged wrap-anywhere whitespace-pre-wrap bg-panel px-3 py-2 font-mono"
      >
        <Revealed text={text} />
      </pre>
      {hasHiddenCharacters(text) && (
        <Status signal="warning" className="mt-1">
          This text holds invisible characters, shown here as escapes.
        </Status>
      )}
    </div>
  );
}

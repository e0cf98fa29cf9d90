import clsx from 'clsx';
import { Fragment, type ReactNode, useMemo } from 'react';
import { type Address, addressesIn } from './addresses.ts';
import { type Blank, notableBlanks } from './blankSpace.ts';
import { hasHiddenCharacters, type Piece, splitHidden } from './hiddenCharacters.ts';
import { Status } from './Status.tsx';

/** Past this many links or marks for blank space, the rest is plain, to bound the elements. */
const MAX_SPANS = 2000;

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

interface ExactProps {
  text: string;
  /** Makes links of web addresses. */
  linked?: boolean;
}

/** Like `Revealed`, for text that keeps its lines: line ends show, and long blanks are folded. */
export function Exact({ text, linked }: ExactProps): ReactNode {
  return useMemo(() => {
    const spans = [...notableBlanks(text), ...(linked ? addressesIn(text) : [])]
      .sort((first, second) => first.start - second.start)
      .slice(0, MAX_SPANS);

    return (
      <>
        {spans.map((span, index) => (
          <Fragment key={span.start}>
            <Revealed text={text.slice(spans[index - 1]?.end ?? 0, span.start)} />
            {'href' in span ? drawLink(span, text.slice(span.start, span.end)) : drawBlank(span)}
          </Fragment>
        ))}
        <Revealed text={text.slice(spans.at(-1)?.end ?? 0)} />
      </>
    );
  }, [text, linked]);
}

function drawBlank({ marker, isLines }: Blank): ReactNode {
  return (
    <>
      <mark
        data-mark="blank"
        title="Blank space, or the end of a line"
        className="border border-attention border-dashed bg-transparent px-0.5 text-attention"
      >
        {marker}
      </mark>
      {isLines && '\n'}
    </>
  );
}

/** The host is in bold where it is written as it is read, and is added where it is not. */
function drawLink({ href, host }: Address, written: string): ReactNode {
  const from = written.indexOf('//') + 2;
  const [writtenHost] = written.slice(from).split(/[/?#]/, 1);
  const isPlain = writtenHost === host;

  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="link">
      {isPlain ? written.slice(0, from) : <Revealed text={`${written} (opens `} />}
      <b>{host}</b>
      {isPlain ? <Revealed text={written.slice(from + host.length)} /> : ')'}
    </a>
  );
}

/** A command or payload, whole and wrapped, with nothing in it able to hide. */
export function Verbatim({
  text,
  linked,
  className,
}: ExactProps & { className?: string }): ReactNode {
  return (
    <div className={clsx('min-w-0', className)}>
      <pre
        dir="ltr"
        data-lines
        className="edged wrap-anywhere whitespace-pre-wrap bg-panel px-3 py-2 font-mono"
      >
        <Exact text={text} linked={linked} />
      </pre>
      {hasHiddenCharacters(text) && (
        <Status signal="warning" className="mt-1">
          This text holds invisible characters, shown here as escapes.
        </Status>
      )}
    </div>
  );
}

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { explain } from '../../../chio/explain.ts';
import { isTestKey } from '../../../chio/keys.ts';
import { bracket } from '../../../ui/Bracket.tsx';
import { Button } from '../../../ui/Button.tsx';
import { plural } from '../../../ui/format.ts';
import { Status, toneOf } from '../../../ui/Status.tsx';
import { Caution } from '../../../ui/states.tsx';
import { Tag } from '../../../ui/Tag.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { InsecureOrigin } from '../open/InsecureOrigin.tsx';
import { saveReport } from '../report/save.ts';
import { bundleName, formatUtc, toneOfKind, VERDICTS } from '../wording.ts';
import type { Result } from '../workbench.ts';
import { Notes } from './Notes.tsx';

export function Banner({ result }: { result: Result }): ReactNode {
  const { verdict, signers } = result;
  const { word, signal } = VERDICTS[verdict.verdict];

  return (
    <section
      ref={catchFocus}
      tabIndex={-1}
      aria-label="Verdict"
      data-verdict={verdict.verdict}
      data-kind={verdict.verdict === 'rejected' ? verdict.refusal.kind : undefined}
      className={clsx(
        bracket(toneOf(signal)),
        'flex flex-wrap items-start gap-x-6 gap-y-3 outline-none',
      )}
    >
      <div role="status" className="flex min-w-0 flex-1 basis-96 flex-col gap-1.5">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
          <h2 className="-mt-2 mr-1 mb-1 font-display text-title uppercase sm:text-figure">
            <Status signal={signal} className="[&>svg]:mt-[0.22em] [&>svg]:size-[0.6em]">
              {word}
            </Status>
          </h2>
          <VerdictTags result={result} />
          <bdi className="wrap-anywhere min-w-0 text-muted">
            <Revealed text={bundleName(result)} />
          </bdi>
        </div>

        {verdict.verdict === 'rejected' && <Sentence text={verdict.refusal.sentence} />}
        <p className="wrap-anywhere">
          {meaningOf(result)}{' '}
          <span className="text-muted">Checked in this browser; nothing was uploaded.</span>
        </p>

        {verdict.verdict !== 'rejected' && signers.some(({ key }) => isTestKey(key)) && (
          <Caution>Signed with a published test key, so anyone could have made it.</Caution>
        )}
        <Notes result={result} />
        <InsecureOrigin />
      </div>

      <div className="flex flex-wrap gap-2">
        <Button onClick={() => saveReport(result)}>Save report</Button>
        <Button onClick={() => print()}>Print</Button>
      </div>
    </section>
  );
}

/** Takes focus if the control that had it was removed. Focus elsewhere is left alone. */
function catchFocus(banner: HTMLElement | null): void {
  if (document.activeElement === document.body) banner?.focus();
}

export function VerdictTags({ result }: { result: Result }): ReactNode {
  const { verdict, isAsOf, atMs } = result;

  return (
    <>
      {verdict.verdict === 'rejected' && (
        <Tag tone={toneOfKind(verdict.refusal.kind)}>{explain(verdict.refusal).headline}</Tag>
      )}
      {isAsOf && <Tag>As of {formatUtc(atMs)}</Tag>}
    </>
  );
}

/** Chio's sentence, with its white space kept. */
export function Sentence({ text }: { text: string }): ReactNode {
  return (
    <p dir="ltr" data-reason={text} className="wrap-anywhere whitespace-pre-wrap font-mono">
      <Revealed text={text} />
    </p>
  );
}

export function meaningOf({ verdict, manifestSha256 }: Result): string {
  if (verdict.verdict === 'rejected') return explain(verdict.refusal).meaning;
  if (verdict.verdict === 'incomplete') {
    return 'Nothing here failed, but Chio would check more than this console can. This is not a pass.';
  }

  const tasks = plural(verdict.report.taskCount, 'task');
  const manifest = manifestSha256
    ? ' A trusted key signed its manifest, and every listed file matches.'
    : '';
  return `Every delegation among its ${tasks} is signed by a trusted key, in date, and within its parent’s scope and the budget.${manifest}`;
}

import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { explain } from '../../../chio/explain.ts';
import type { ProofCheck } from '../../../chio/proofCheck.ts';
import {
  type Decision,
  decisionRoute,
  type ProofClaim,
  type ProofEvidence,
} from '../../../model/decision.ts';
import { useLiveRows } from '../../../store/rows.ts';
import { Status } from '../../../ui/Status.tsx';
import { Caution, Problem } from '../../../ui/states.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';
import { FilePicker } from '../open/FilePicker.tsx';
import { droppedFiles } from '../open/files.ts';
import type { Dropped } from '../open/takeDrop.ts';
import { abridged } from '../trust/KeyMarks.tsx';
import { formatUtc, VERDICTS } from '../wording.ts';
import { openBundle } from '../workbench.ts';
import { checkCardProof, proofQueryKey, serverNeedsProof, supplyProof } from './checkProof.ts';
import { othersUsingItsProof } from './reuse.ts';
import { useCardDrop } from './useCardDrop.ts';

interface Props {
  decision: Decision;
  onEvidence: (evidence: ProofEvidence | null) => void;
}

export function ProofBesideDecision({ decision, onEvidence }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const [, navigate] = useLocation();

  const query = useQuery({
    queryKey: proofQueryKey(decision),
    queryFn: () => checkCardProof(decision),
  });
  const supply = useMutation({
    mutationFn: async (dropped: Dropped[]) => supplyProof(decision, await droppedFiles(dropped)),
  });
  useCardDrop(element, supply.mutate);

  const isBusy = query.isPending || supply.isPending;
  const error = supply.error ?? query.error;
  const check = isBusy || query.isError ? null : (query.data ?? null);
  const evidence = check?.evidence ?? null;
  useEffect(() => onEvidence(evidence), [onEvidence, evidence]);

  const claim = decision.proofClaim;
  if (!claim) return null;

  const isSettled = evidence?.fitForProduction && evidence.matchesClaim;

  function inspect({ bundle }: ProofCheck): void {
    void openBundle(bundle);
    navigate('/proofs');
  }

  // The minimum height leaves room for a good verdict, so that its arrival moves little below.
  return (
    <div
      ref={element}
      data-proof={evidence?.verdict ?? (isBusy ? 'checking' : 'absent')}
      className="flex @max-xl:min-h-25 min-h-20 flex-col justify-center gap-1 bg-panel px-3 py-1.5"
    >
      <div className="flex flex-wrap items-center gap-x-3">
        <div role="status" className="min-w-0 flex-1">
          <Headline check={check} isBusy={isBusy} />
        </div>
        {check && (
          <button type="button" className="link max-sm:min-h-11" onClick={() => inspect(check)}>
            Inspect
          </button>
        )}
        {!isBusy && !isSettled && (
          <FilePicker small tone="quiet" pick="files" onPick={supply.mutate}>
            Pick bundle
          </FilePicker>
        )}
      </div>

      {check && <Reservations check={check} />}
      {error && <Problem>{error.message}</Problem>}
      {serverNeedsProof(decision) && (!claim.archiveBase64 || supply.isSuccess) && (
        <p className="text-muted">
          Approving sends a bundle that you drop here to the server, which checks it under its own
          keys.
        </p>
      )}
      <Reuse decision={decision} />
      <Provenance claim={claim} check={check} />
    </div>
  );
}

function Literal({ text }: { text: string }): ReactNode {
  return (
    <bdi className="font-mono">
      <Revealed text={text} />
    </bdi>
  );
}

function Provenance({ claim, check }: { claim: ProofClaim; check: ProofCheck | null }): ReactNode {
  const graph = check?.swarm.graph?.record;
  const named = check?.evidence.matchesClaim ? [] : [abridged(claim.graphSha256)];

  return (
    <p className="wrap-anywhere text-muted">
      Names <Literal text={[claim.graphId, ...named].join(' ')} />.{' '}
      {graph && (
        <>
          Planner <Literal text={graph.plannerSubject} />,{' '}
          <span className="inline-block">{formatUtc(graph.createdAtUnixMs)}.</span>{' '}
        </>
      )}
      A proof covers the delegation, not the deploy’s contents.
    </p>
  );
}

function Headline({ check, isBusy }: { check: ProofCheck | null; isBusy: boolean }): ReactNode {
  if (isBusy) return <Status signal="busy">Checking the proof in this browser</Status>;
  if (!check)
    return <Status signal="unknown">Proof not checked: drop its bundle on this card</Status>;

  const { verdict, matchesClaim } = check.evidence;
  const { word, signal } = VERDICTS[verdict];

  return (
    <Status signal={matchesClaim ? signal : 'failed'}>
      Proof {word.toLowerCase()}; {matchesClaim ? 'it is' : 'NOT'} the graph named
    </Status>
  );
}

function Reservations({ check: { verdict, evidence } }: { check: ProofCheck }): ReactNode {
  const { graphId, graphSha256, matchesClaim, fitForProduction } = evidence;

  return (
    <>
      {verdict.verdict === 'rejected' && (
        <p className="wrap-anywhere">
          {explain(verdict.refusal).headline}: <Literal text={verdict.refusal.sentence} />
        </p>
      )}
      {verdict.verdict === 'incomplete' && (
        <Caution>Chio would check more than this console can. This is not a pass.</Caution>
      )}
      {verdict.verdict === 'verified' && !fitForProduction && (
        <Caution>Signed with a published test key, so anyone could have made it.</Caution>
      )}
      {!matchesClaim && graphSha256 && (
        <p className="wrap-anywhere">
          The bundle holds <Literal text={`${graphId} ${abridged(graphSha256)}`} />
        </p>
      )}
    </>
  );
}

function Reuse({ decision }: { decision: Decision }): ReactNode {
  const [other, ...more] = othersUsingItsProof(decision, useLiveRows('decisions'));
  if (!other) return null;

  return (
    <Caution>
      This proof is also used by another request:{' '}
      <Link to={decisionRoute(other)} className="link">
        <Revealed text={other.title} />
      </Link>
      {more.length > 0 && ` and ${more.length} more`}.
    </Caution>
  );
}

import type { ReactNode } from 'react';
import { describeStanding } from '../../../decisions/standing.ts';
import type { Decision, Standing } from '../../../model/decision.ts';
import { Check } from '../../../ui/fields.tsx';
import { Revealed } from '../../../ui/Verbatim.tsx';

interface StandingOfferProps {
  decision: Decision;
  chosen: Standing | undefined;
  onChoose: (standing: Standing | undefined) => void;
}

/** What else an approval may cover. Choosing sends nothing: Approve does. */
export function StandingOffer({ decision, chosen, onChoose }: StandingOfferProps): ReactNode {
  const { key, standingOffers = [] } = decision;
  if (standingOffers.length === 0) return null;

  return (
    <fieldset className="min-w-0">
      <legend className="text-muted">Also allow in this session, for up to 8 hours</legend>

      <div className="wrap-anywhere flex flex-wrap gap-x-5">
        {[undefined, ...standingOffers].map((offer) => (
          <Check
            key={labelOf(offer)}
            type="radio"
            name={`standing ${key}`}
            label={<Revealed text={labelOf(offer)} />}
            checked={labelOf(offer) === labelOf(chosen)}
            onChange={() => onChoose(offer)}
          />
        ))}
      </div>

      {chosen?.scope === 'folder' && (
        <p className="text-muted">
          Dot-files and dot-folders beneath it will still be asked about.
        </p>
      )}
    </fieldset>
  );
}

function labelOf(offer: Standing | undefined): string {
  return offer ? describeStanding(offer) : 'nothing more';
}

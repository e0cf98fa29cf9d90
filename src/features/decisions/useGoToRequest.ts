import { useLocation } from 'wouter';
import { type Decision, decisionRoute } from '../../model/decision.ts';
import { returnToLive, useTravel } from '../../store/travel.ts';

/** Takes a person to a live request, from the past or from a field that they were typing in. */
export function useGoToRequest(): (request: Pick<Decision, 'requestId'>) => void {
  const [, navigate] = useLocation();

  return (request) => {
    if (useTravel.getState()) returnToLive();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();

    navigate(decisionRoute(request), { state: performance.now() });
  };
}

import * as v from 'valibot';
import { failure } from '../../model/action.ts';
import type { RecordingCheck } from '../../model/source.ts';
import { countMasks } from '../../protocol/mask/index.ts';
import { inputSchema } from './inputs.ts';
import { faultOf, loadSignatureCheck } from './link/verify.ts';

/** Masking a secret breaks a note's signature, so such a note can only be counted. */
export const checkRecording: RecordingCheck = async (inputs) => {
  const isSigned = await loadSignatureCheck();
  let unverified = 0;

  for (const input of inputs) {
    if (!v.is(inputSchema, input) || !('event' in input)) continue;

    const { event } = input;
    const fault = faultOf(event, isSigned);
    if (fault === null) continue;

    if (fault === 'bad-sig' || countMasks([event.content, ...event.tags.flat()].join('\n')) === 0) {
      return failure(
        `This recording has been edited: the Nostr event ${event.id} is not what its author signed.`,
      );
    }
    unverified += 1;
  }

  return { ok: true, unverified };
};

import * as v from 'valibot';
import { masksIn } from '../../../src/decisions/decision.ts';
import type { RequestCard } from '../../../src/model/decision.ts';
import { text, textOrNull, texts } from '../../../src/sessions/fields.ts';
import { refOf } from '../../../src/sources/swarmd/inputs.ts';
import type { ListedAsk } from '../../../src/sources/swarmd/link/snapshot.ts';
import type { AskRecord } from '../../../src/sources/swarmd/reduce/askRecord.ts';
import { requestOf } from '../../../src/sources/swarmd/reduce/askRows.ts';

const askedSchema = v.object({
  input: v.optional(v.unknown(), null),
  display: text,
  text,
  options: texts,
  reason: textOrNull,
});

/** The card before masking, if something in it was masked and the daemon still lists the ask. */
export function originalOf(
  { ref, listed, call }: AskRecord,
  listing: ListedAsk[],
): RequestCard | undefined {
  const same = listing.find((ask) => refOf(ask) === ref && ask.askedAt === listed?.askedAt);
  if (!listed || !same || masksIn(requestOf(listed, call)) === 0) return undefined;

  const asked = v.parse(askedSchema, same.unmasked);
  const display = listed.via === 'question' ? asked.text : asked.display;

  return requestOf({ ...listed, ...asked, display, exactInput: undefined }, call);
}

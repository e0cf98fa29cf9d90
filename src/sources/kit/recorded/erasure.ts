import type { RequestRecord } from '../../../decisions/record.ts';
import type { InputEdit, Source } from '../../../model/source.ts';
import { fields } from '../../../protocol/json.ts';
import { isRecordInput } from './inputs.ts';

/** Takes all but its marker of an erased request out of a journal. `held` is the page's last copy. */
export function erasureOf(
  marker: RequestRecord,
  held: RequestRecord | undefined,
  inThread: RequestRecord[],
  source: Source,
): InputEdit {
  const { id, thread } = marker;
  const isShared = inThread.some(({ erased }) => erased === null);
  const answers = [...(held?.votes ?? []), held?.revocation, held?.copy];
  const eventIds = [id, ...answers.flatMap((answer) => answer?.id ?? [])];
  const editOwn = source.stored?.without({ thread, eventIds: isShared ? eventIds : null });

  return (input) => {
    if (!isRecordInput(input)) return editOwn ? editOwn(input) : input;

    const record = fields(fields(input).record);
    return record.id === id && record.erased === null ? null : input;
  };
}

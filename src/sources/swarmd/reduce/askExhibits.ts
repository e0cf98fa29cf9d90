import * as v from 'valibot';
import { exhibitsOf } from '../../../decisions/exhibits.ts';
import type { Exhibit } from '../../../model/decision.ts';
import { isFields, parseJson } from '../../../protocol/json.ts';
import { clipSchema } from '../../../sessions/history.ts';
import type { Ask } from '../inputs.ts';

/** A question, or a tool call as far as the daemon gives it. */
export function askExhibits({ via, input, exactInput, display }: Ask): Exhibit[] {
  if (via === 'question')
    return [{ kind: 'text', label: 'Question', text: display, clipped: false }];

  if (v.is(clipSchema, input)) {
    return [{ kind: 'text', label: 'Input', text: input.preview, clipped: true }];
  }

  // With no input, the one-line display is all there is, and it may leave anything out.
  if (!isFields(input)) return [{ kind: 'command', label: 'Call', text: display, clipped: true }];

  return exhibitsOf(exactInput === undefined ? input : parseJson(exactInput));
}

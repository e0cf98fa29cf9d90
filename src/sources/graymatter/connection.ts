import type { Action, Outcome } from '../../model/action.ts';
import type { Connection } from '../../model/source.ts';
import { Answers } from './act/answers.ts';
import type { Errands } from './act/errands.ts';
import type { BusContext } from './link/context.ts';
import { BusLink } from './link/link.ts';

export function connect(context: BusContext): Connection {
  const link = new BusLink(context);
  const answers = new Answers(link);
  let errands: Errands | undefined;

  /** Answers never wait for code to load. Everything else is fetched when first asked for. */
  async function loadErrands(): Promise<Errands> {
    if (errands === undefined) {
      const { openErrands } = await import('./act/errands.ts');
      errands ??= openErrands(link);
    }

    return errands;
  }

  // Commands from before a reload are followed again. If this fails, the next errand tries afresh.
  if (context.reducer.unfinishedCommands().length > 0) loadErrands().catch(() => {});

  async function act(action: Action): Promise<Outcome> {
    switch (action.type) {
      case 'answer':
        return answers.send(action.answer);
      case 'resend-answer':
        return answers.resend(action.decisionKey);
      case 'acknowledge-alarm':
        return answers.acknowledgeAlarm(action.decisionKey);
      case 'refresh':
        await link.refresh();
        return { ok: true };
      default:
        return (await loadErrands()).act(action);
    }
  }

  return {
    act,
    wake: () => link.bus.dial(),
    close() {
      answers.close();
      errands?.close();
      link.close();
    },
  };
}

import { isAloneOnBus } from '../../decisions/answerContext.ts';
import type { Connection } from '../../model/source.ts';
import type { Actions } from './act/actions.ts';
import type { BusContext } from './link/context.ts';
import { BusLink } from './link/link.ts';
import { checkingReceipts } from './receipts.ts';

export function connect(context: BusContext): Connection {
  context.emit({ kind: 'guardrails', guardrails: context.config.guardrails });

  const link = new BusLink({ ...context, emit: checkingReceipts(context) });
  let actions: Actions | undefined;

  /** A page that only watches, or answers through its server, never needs this code. */
  async function loadActions(): Promise<Actions> {
    const { openActions } = await import('./act/actions.ts');

    actions ??= openActions(link);
    return actions;
  }

  // A page alone must not wait for code when it answers, and unfinished commands are followed again.
  if (isAloneOnBus(context.config) || context.reducer.unfinishedCommands().length > 0) {
    loadActions().catch(() => {});
  }

  return {
    act: async (action) => (actions ?? (await loadActions())).act(action),
    wake: () => link.bus.connect(),

    close() {
      actions?.close();
      link.close();
    },
  };
}

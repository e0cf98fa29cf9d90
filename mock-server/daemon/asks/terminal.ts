import type { Database } from '../database.ts';
import type { SessionScript } from '../sessionScript.ts';
import { openIncident } from '../workspace/incidents.ts';
import { askedCall, type CallFields } from './ask.ts';

export interface TerminalAsk {
  /** The incident's seq. */
  id: string;
  sessionId: string;
  /** Someone says yes in the terminal. The call's completion is the only trace of that. */
  approveInTerminal(): void;
}

/** A rule stops a terminal session's call. No dashboard can answer, on any version. */
export function askInTerminal(
  db: Database,
  script: SessionScript,
  fields: CallFields,
): TerminalAsk {
  const { tool, input, display: command, rule, reason } = askedCall(fields);
  const { id: sessionId, projectId } = script.session;

  const call = script.callTool(tool, input);
  const { seq } = openIncident(db, { projectId, sessionId, rule, action: 'ask', command, reason });
  script.notify(`Claude needs your permission to use ${tool}`);

  return { id: String(seq), sessionId, approveInTerminal: () => call.complete() };
}

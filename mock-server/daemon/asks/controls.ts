import { type Database, nextSerial } from '../database.ts';
import { type RunFields, type RunScript, startRun } from '../runs.ts';
import { type SessionFields, type SessionScript, startSession } from '../sessionScript.ts';
import { ensureProject } from '../workspace/projects.ts';
import type { CallFields } from './ask.ts';
import { askInteractive, type InteractiveAsk, type InteractiveFields } from './interactive.ts';
import { askQuestion, type QuestionAsk, type QuestionFields } from './questions.ts';
import { askRunPermission, type RunAsk, type RunAskFields } from './runPermissions.ts';
import { askInTerminal, type TerminalAsk } from './terminal.ts';

type FromSession<Fields> = Fields & { session?: SessionScript };

export interface FormQuestion {
  question: string;
  header?: string;
  multiSelect?: boolean;
  options: ({ label: string; description?: string } | string)[];
}

type FormFields = FromSession<InteractiveFields> & { questions: FormQuestion[] };

/** Starts agents and has them ask. An ask that names no session or run starts one of its own. */
export interface AgentControls {
  session(fields?: SessionFields): SessionScript;
  run(fields?: Partial<Omit<RunFields, 'projectId'>> & { project?: string }): RunScript;
  askRunPermission(fields?: RunAskFields & { run?: RunScript }): RunAsk;
  askInTerminal(fields?: FromSession<CallFields>): TerminalAsk;
  /** Newest only, as are the two below. With nobody watching it goes to the terminal at once. */
  askInteractive(fields?: FromSession<InteractiveFields>): InteractiveAsk;
  askForm(fields: FormFields): InteractiveAsk;
  askQuestion(fields?: FromSession<QuestionFields>): QuestionAsk;
}

export function agentControls(db: Database): AgentControls {
  const controls: AgentControls = {
    session: (fields) => startSession(db, fields),

    run: ({ project, ...fields } = {}) =>
      startRun(db, {
        projectId: ensureProject(db, project).project.id,
        task: `TASK-${nextSerial(db)}`,
        prompt: 'Rebase the branch and push it',
        ...fields,
      }),

    askRunPermission: ({ run = controls.run(), ...fields } = {}) =>
      askRunPermission(db, run, fields),

    askInTerminal: ({ session = startSession(db), ...fields } = {}) =>
      askInTerminal(db, session, fields),

    askInteractive: ({ session = startSession(db), ...fields } = {}) =>
      askInteractive(db, session, fields),

    askForm: ({ questions, ...fields }) =>
      controls.askInteractive({
        reason: 'The agent has a question for you.',
        ...fields,
        tool: 'AskUserQuestion',
        input: { questions },
      }),

    askQuestion: ({ session = startSession(db), ...fields } = {}) =>
      askQuestion(db, session, fields),
  };

  return controls;
}

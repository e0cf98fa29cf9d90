/* The public types. This file imports nothing, so that its declarations stand alone in the package. */

/** Where the server is. By default `SWARMDECK_URL` and `SWARMDECK_TOKEN`, else the local server. */
export interface ServerOptions {
  url?: string | undefined;
  token?: string | undefined;
  /** The local server's data folder. The default is `~/.swarmdeck`. */
  dataDir?: string | undefined;
  /** Read in place of `process.env`. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

export interface Request {
  title: string;
  /** Asking again with the same id finds the same request. The default is a random one. */
  id?: string | undefined;
  /** A command line, or a program and its arguments. It is shown, and the SDK never runs it. */
  command?: string | string[] | undefined;
  /** Makes it a deploy. Any name outside the server's `nonProduction` list is production. */
  environment?: string | undefined;
  /** The host that it acts on. */
  target?: string | undefined;
  reason?: string | undefined;
  links?: string[] | undefined;
  /** A unified diff. */
  diff?: string | undefined;
  /** Any other JSON. It is shown whole. */
  data?: unknown;
  facts?: Facts | undefined;
  /** How long it waits. The default is an hour. */
  ttlMs?: number | undefined;
}

/** Where a request comes from. */
export type Facts = {
  [Name in 'host' | 'folder' | 'repository' | 'branch' | 'commit' | 'tool' | 'session' | 'prompt']?:
    | string
    | undefined;
};

export interface Question extends Omit<Request, 'command' | 'environment' | 'target'> {
  /** Ready-made replies. The person may type another. */
  suggestions?: string[] | undefined;
}

/** The file that `swarmdeck people approvers` prints. */
export interface Approvers {
  /** How many of these people must have signed. */
  approvals: number;
  people: { name: string; passkeys: { id: string; publicKey: string; rpId: string }[] }[];
}

export interface AskOptions {
  /** An approval is then believed only with these people's passkey signatures. */
  approvers?: Approvers | undefined;
  /** Withdraws the request. Its answer then has the state `withdrawn`. */
  signal?: AbortSignal | undefined;
  /** Called once the request is stored, with the address of its card. */
  onOpen?(request: { id: string; url: string }): void;
  /** Called with the cause when the server is lost, and with null when it is back. */
  onOutage?(cause: string | null): void;
}

/** `violation` means that the policy forbids it. `proceeded` means that work began unanswered. */
export type State =
  | 'approved'
  | 'answered'
  | 'denied'
  | 'revoked'
  | 'violation'
  | 'expired'
  | 'withdrawn'
  | 'proceeded'
  | 'terminal';

export interface Answer {
  id: string;
  /** `approved` and `answered` are given only after their receipt has been checked. */
  state: State;
  approvers: string[];
  /** Whose answer settled it. */
  decidedBy: string | null;
  /** An approver's comment, the reason for a refusal, or the reply to a question. */
  reason: string | null;
  /** The server's signed statement of the ruling. */
  receipt: string | null;
  /** The address of the card. Null if the server never confirmed the request. */
  url: string | null;
}

export interface Approval extends Answer {
  /**
   * Claims the one run that the approval covers, does the work, and reports how it ended. If the
   * request is not approved, or the approval was revoked or used, it throws and does no work.
   *
   * @example
   * const answer = await agent.ask({ title: 'Ship 4.15', environment: 'staging' });
   * if (answer.state === 'approved') await answer.run(() => deploy('4.15'));
   */
  run<Result>(work: () => Result | Promise<Result>): Promise<Result>;
}

export interface ReceiptCheck {
  /** The `x` of each trusted key in a server's `.well-known/jwks.json`. */
  publicKeys: readonly string[];
  /** The SWARM event that you published, or the body that you sent to `v1/requests`. */
  request: object;
  /** An approval must then also carry these people's passkey signatures. */
  approvers?: Approvers | undefined;
  /** The time in milliseconds. The default is now. */
  now?: number | undefined;
}

/** What a valid receipt states. */
export interface Ruling {
  state: 'approved' | 'denied' | 'answered' | 'terminal' | 'revoked';
  approvers: string[];
  decidedBy: string;
  reason: string | null;
  /** An approval covers a run that starts before this time, in milliseconds. */
  validUntil: number;
}

export interface ConnectOptions extends ServerOptions {
  /** The agent's name in the fleet. The default is the name of its token. */
  name?: string | undefined;
  /** Tells apart several processes of one agent, each with its own commands. The default is `name`. */
  instanceId?: string | undefined;
  /**
   * What the agent does for each action that it is sent. A command is acknowledged, run once, and
   * reported as completed or failed. One that needs approval runs only after a signed one.
   *
   * @example
   * await connect({ name: 'builder', commands: { build: ({ data }) => build(data) } });
   */
  commands?: Record<string, CommandHandler> | undefined;
  /** Takes what goes wrong in the background, such as a removed token. The default prints it. */
  onError?: ((error: unknown) => void) | undefined;
}

export interface Command {
  id: string;
  action: string;
  data: unknown;
  /** The person or agent that sent it. */
  from: string;
  environment: string | undefined;
}

/** What it returns is sent as the command's result. */
export type CommandHandler = (command: Command) => unknown;

/** Work in the Tasks view. Each method resolves once the server has stored its report. */
export interface Task {
  readonly id: string;
  subtask(title: string): Promise<Task>;
  progress(message: string): Promise<void>;
  /** `progress` ends the block. */
  block(reason: string): Promise<void>;
  /** `proof` is a link or a note that shows the result. */
  complete(proof?: string): Promise<void>;
  fail(reason: string): Promise<void>;
}

export interface Agent {
  readonly name: string;

  /**
   * Asks for an approval, and waits for it through restarts and lost connections.
   *
   * @example
   * const answer = await agent.ask({ title: 'Drop old rows', command: 'psql -f prune.sql' });
   * console.log(answer.state, answer.approvers, answer.reason);
   */
  ask(request: Request, options?: AskOptions): Promise<Approval>;

  /**
   * Asks for an answer in free text, which comes as `reason`.
   *
   * @example
   * const answer = await agent.question({ title: 'Which region?', suggestions: ['eu', 'us'] });
   * if (answer.state === 'answered') console.log(answer.reason);
   */
  question(question: Question, options?: AskOptions): Promise<Answer>;

  /**
   * Reports that a task has started. Tasks and commands need the built-in bus.
   *
   * @example
   * const task = await agent.task('Release 4.15');
   * const build = await task.subtask('Build');
   * await build.complete();
   * await task.complete('https://ci.example.com/runs/42');
   */
  task(title: string): Promise<Task>;

  /** Withdraws what is still open, and leaves the fleet. */
  close(): Promise<void>;
}

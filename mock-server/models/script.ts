/** One call of a tool, by the name and with the input that the coding agent expects. */
export interface ToolCall {
  tool: string;
  /** Text for a tool that takes no JSON, such as Codex's `apply_patch`. */
  input: Record<string, unknown> | string;
}

/** For each prompt, the calls that the model makes, one a turn, before it says `FINAL_WORDS`. */
export type Script = Record<string, ToolCall[]>;

export const FINAL_WORDS = 'All done.';

/** What a coding agent has sent of a conversation. */
export interface Conversation {
  /** All that the user said, which includes the agent's own preamble. */
  said: string;
  /** What came of each call so far. */
  results: string[];
}

/** One maker's API. */
export interface ModelApi {
  path: string;
  read(body: unknown): Conversation;
  /** The server-sent events of one reply: a call, or with none the final words. */
  reply(id: string, call: ToolCall | undefined): ({ type: string } & Record<string, unknown>)[];
}

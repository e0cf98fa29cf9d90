import { isFields } from './json.ts';

/* What a coding agent's hook and the server must agree on about a tool call. */

/** The tools of Claude Code and Codex that only change the files that they name. */
export const EDIT_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'apply_patch'];

export const MAX_EDITED_FILES = 50;

/** A shell call's `description` is the model's remark on it, and changes nothing that runs. */
export function withoutRemark(tool: string | undefined, input: unknown): unknown {
  if (tool !== 'Bash' || !isFields(input)) return input;

  const { description: _remark, ...rest } = input;
  return rest;
}

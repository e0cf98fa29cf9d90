const RULE_NAMES = new Map([
  ['shared_tree', 'Staging everything in a shared checkout'],
  ['destructive_git', 'Git command that can discard work'],
  ['pattern_kill', 'Killing processes by pattern'],
  ['protected_ports', 'Killing a process on a protected port'],
  ['no_foreign_worktree', 'Working in another agent’s worktree'],
  ['claim_required_to_write', 'Writing without a claim'],
  ['gate_failed', 'Failed gate'],
  ['orphaned_claim', 'Expired claim with unfinished work'],
]);

/** A Swarm daemon's rule in words, then the id that its config uses. Later daemons add rules. */
export function describeRule(id: string): string {
  const name = RULE_NAMES.get(id) ?? id.replaceAll('_', ' ');
  return name === id ? id : `${name} (${id})`;
}

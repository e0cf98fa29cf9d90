import * as v from 'valibot';
import { read } from '../support/json.ts';

const Typed = v.object({ type: v.string() });
const GraphShape = v.object({ nodes: v.array(v.unknown()) });

const TOPICS_BY_TYPE: [RegExp, string][] = [
  [/^swarm\.presence\./, '/topic/agents'],
  [/^swarm\.(deploy|command)\.(requested|approved|denied)$/, '/topic/agent-commands'],
  [/^swarm\.(task|deploy|command)\./, '/topic/statuses'],
  [/^swarm\.git\./, '/topic/git-activity'],
  [/^(event_log|status_update|state_update)$/, '/topic/workflow-monitoring'],
];

/** The topic on which a message of this kind usually travels. */
export function usualTopic(message: unknown): string {
  if (v.is(GraphShape, message)) return '/topic/swarm-graph';

  const type = read(Typed, message)?.type ?? '';
  return TOPICS_BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? '/topic/messages';
}

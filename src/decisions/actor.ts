import * as v from 'valibot';

const text = v.optional(v.string());

/** An agent or a person, as an event names them. */
export const actorSchema = v.object({
  key: v.string(),
  name: text,
  agentId: text,
  /** `human` for a person. */
  type: text,
  /** The key is an instance id, rather than the id of an agent that may run many times. */
  instance: v.optional(v.boolean()),
});

export type Actor = v.InferOutput<typeof actorSchema>;

export function isHuman(actor: Actor | undefined): boolean {
  return actor?.type === 'human';
}

/** The ids that an actor goes by: its instance's and its agent's. */
export function idsOf({ key, agentId }: Actor): string[] {
  return agentId === undefined || agentId === key ? [key] : [key, agentId];
}

/** Instances of one agent count as that agent. */
export function isSameActor(first: Actor, second: Actor): boolean {
  return idsOf(first).some((id) => idsOf(second).includes(id));
}

export function displayName({ name, key }: Actor): string {
  return name ?? key;
}

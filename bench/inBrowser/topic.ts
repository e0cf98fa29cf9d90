/** The console tells a message by its shape, so one topic will do for all of them. */
export const TOPIC = '/topic/messages';

export function busSocketUrl(origin: string): string {
  return `${origin.replace('http', 'ws')}/proxy/graymatter/swarm`;
}

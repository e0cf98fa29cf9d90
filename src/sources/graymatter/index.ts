import { openRequests } from './decisions/pageRequests.ts';
import { busSource } from './source.ts';

/** GrayMatter SWARM, with the rules for a page that listens alone or plays the past. */
export const graymatter = busSource(openRequests);

import { requestsOnDemand } from './decisions/requestsOnDemand.ts';
import { busSource } from './source.ts';

/** GrayMatter SWARM, for a page whose server keeps the log and rules on the requests. */
export const graymatter = busSource(requestsOnDemand);

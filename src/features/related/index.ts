// What both agents and tasks show of the rest of the console: requests, events and sources.
export { Age } from './Age.tsx';
export { NeedsYou, OpenRequests } from './NeedsYou.tsx';
export { RecentEvents } from './RecentEvents.tsx';
export { NothingYet, StaleSources } from './sources.tsx';
export { useWaits, type Waits } from './waits.ts';

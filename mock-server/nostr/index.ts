export { type DemoSwarm, startDemoSwarm } from './demo.ts';
export { type Draft, type Identity, identity, type NostrEvent } from './identity.ts';
export { mirror } from './relay/mirror.ts';
export { type MockRelay, startRelay } from './relay/relay.ts';
export { type Swarm, type SwarmOptions, startSwarm } from './swarm.ts';

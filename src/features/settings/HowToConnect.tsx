import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Facts } from '../../ui/Facts.tsx';

const WAYS = [
  { label: 'A simulated swarm', value: 'swarmdeck --demo' },
  { label: 'Your own agents', value: 'swarmdeck --bus' },
  { label: 'A Swarm daemon', value: 'swarmdeck --swarmd http://127.0.0.1:7777' },
  { label: 'GrayMatter', value: 'swarmdeck --graymatter https://valkyrai.example.com' },
  { label: 'A STOMP broker', value: 'swarmdeck --broker ws://127.0.0.1:15674/ws' },
  { label: 'Didactyl on Nostr', value: 'swarmdeck --relay wss://relay.example.com' },
];

export default function HowToConnect(): ReactNode {
  return (
    <div className="flex max-w-3xl flex-col gap-3">
      <p>
        Sources are chosen when the console is started. A daemon and relays can be added to any one
        bus.
      </p>
      <Facts facts={WAYS.map((way) => ({ ...way, mono: true }))} className="bg-panel p-3" />
      <p className="text-muted">
        No source is needed to{' '}
        <Link to="/proofs" className="link">
          verify a proof bundle
        </Link>
        , or to study a recording: drop either on this page.
      </p>
    </div>
  );
}

import { Client } from '@stomp/stompjs';
import { serve } from './serve.ts';
import { busSocketUrl, TOPIC } from './topic.ts';

/** The floor for intake: stompjs and JSON.parse. Told a count, it answers once that many are in. */

let arrived = 0;
let check = (): void => {};

const client = new Client({
  brokerURL: busSocketUrl(location.origin),
  // As in the console. Without it the library serializes every frame for a log that nobody keeps.
  logRawCommunication: true,

  onConnect() {
    client.subscribe(TOPIC, ({ body }) => {
      if (JSON.parse(body).eventId) arrived += 1;
      check();
    });
  },
});

client.activate();

serve(
  (wanted: number) =>
    new Promise((resolve) => {
      check = () => arrived === wanted && resolve(arrived);
      check();
    }),
);

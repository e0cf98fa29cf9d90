export const USAGE = `Swarmdeck: a browser console for agent swarms

Usage
  swarmdeck [options]              Serve the console
  swarmdeck verify <bundle>...     Verify Chio proof bundles (see: swarmdeck verify --help)
  swarmdeck mint <folder>          Write sample bundles (see: swarmdeck mint --help)

Sources. With none, a local Swarm daemon if one is running, else the demo.
  --demo                   A simulated swarm
  --graymatter <http url>  A ValkyrAI server
  --broker <ws url>        A STOMP broker such as RabbitMQ; repeat for the nodes of a cluster
  --swarmd <http url>      A Swarm daemon
  --relay <ws url>         A Nostr relay; repeatable

Trust
  --witness-key <hex>      A trusted Chio witness key; repeatable
  --root-key <hex>         A trusted Chio root key; repeatable

Serving
  --port <n>               Default 4747; 0 picks a free one
  --host <address>         Default 127.0.0.1
  --base <path>            The path to serve under; default /
  --public-url <url>       The address that users see behind a reverse proxy
  --read-only              Nothing can be sent or changed
  --data-dir <folder>      Access keys and the journal; default ~/.swarmdeck
  --now <ISO time or ms>   Hold the console's clock still
  --config <file.json>     The same options in camelCase, and per-source settings; flags win
  -h, --help               Print this text
  -v, --version            Print the version

Environment
  SWARMDECK_SWARMD_TOKEN              The daemon's token, in place of its token file
  SWARMDECK_GRAYMATTER_TOKEN          The sign-in with which the server watches a ValkyrAI bus
  SWARMDECK_BROKER_LOGIN              The login with which it watches a broker,
  SWARMDECK_BROKER_PASSCODE           and its passcode
  SWARM_URL, SWARM_HOME               Where to look for a local daemon
  CHIO_SWARM_TRUSTED_WITNESS_KEYS     Trusted keys, separated by commas
  CHIO_TRANSACTION_TRUSTED_ROOT_KEYS

Exit status: 0 after SIGINT or SIGTERM, 1 if the server cannot start, 2 for wrong usage.`;

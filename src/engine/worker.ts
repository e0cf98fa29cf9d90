import { expose, type ProxyMarked, proxy } from 'comlink';
import { Engine } from './engine.ts';
import type { Setup, TabListener } from './protocol.ts';
import { SOURCES } from './sources.ts';
import { ChunkStore } from './storage/chunks.ts';
import { Tab } from './tab.ts';

let engine: Engine | null = null;

/** The first tab starts the engine. Only tabs with the same configuration share this worker. */
function attach(setup: Setup, listener: TabListener): Tab & ProxyMarked {
  engine ??= new Engine(setup, {
    sources: SOURCES,
    chunks: new ChunkStore(),
    fetch: (url, init) => fetch(url, init),
    openSocket: (url, protocols) => new WebSocket(url, protocols),
  });

  return proxy(new Tab(engine, listener));
}

export type Attach = typeof attach;

if ('onconnect' in globalThis) {
  addEventListener('connect', (event) => {
    if (event instanceof MessageEvent) expose(attach, event.ports[0]);
  });
} else {
  expose(attach);
}

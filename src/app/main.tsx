import '../ui/theme.css';
import './frame/frame.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { messageOf } from '../model/action.ts';
import { queryClient } from '../store/queryClient.ts';
import { startStore } from '../store/start.ts';
import { Problem } from '../ui/states.tsx';
import { App } from './App.tsx';

const root = createRoot(document.body.appendChild(document.createElement('div')));
const base = new URL('.', document.baseURI).pathname.slice(0, -1);

startStore().then(
  () =>
    root.render(
      <QueryClientProvider client={queryClient}>
        <Router base={base}>
          <App />
        </Router>
      </QueryClientProvider>,
    ),
  (error: unknown) =>
    root.render(
      <main className="flex flex-col gap-4 p-8">
        <h1 className="lcars text-frame text-title">Swarmdeck could not start</h1>
        <Problem>{messageOf(error)}</Problem>
      </main>,
    ),
);

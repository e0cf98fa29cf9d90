import '../ui/theme.css';
import './frame/frame.css';
import { QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { JoinScreen, SignInScreen } from '../features/signIn/index.ts';
import { messageOf } from '../model/action.ts';
import { JOIN_ROUTE } from '../model/people.ts';
import { queryClient } from '../store/queryClient.ts';
import { followOtherTabs, SignedOut } from '../store/signedIn.ts';
import { startStore } from '../store/start.ts';
import { Problem } from '../ui/states.tsx';
import { App } from './App.tsx';

const root = createRoot(document.body.appendChild(document.createElement('div')));
const base = new URL('.', document.baseURI).pathname.slice(0, -1);

async function firstScreen(): Promise<ReactNode> {
  if (location.pathname === `${base}/${JOIN_ROUTE}`) return <JoinScreen />;

  followOtherTabs();

  try {
    await startStore();
    return <App />;
  } catch (error) {
    if (error instanceof SignedOut) return <SignInScreen />;

    return (
      <main className="flex flex-col gap-4 p-8">
        <h1 className="lcars text-frame text-title">Swarmdeck could not start</h1>
        <Problem>{messageOf(error)}</Problem>
      </main>
    );
  }
}

void firstScreen().then((screen) =>
  root.render(
    <QueryClientProvider client={queryClient}>
      <Router base={base}>{screen}</Router>
    </QueryClientProvider>,
  ),
);

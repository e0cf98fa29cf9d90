import { lazy } from 'react';

export const SignInScreen = lazy(() => import('./SignInScreen.tsx'));

export const JoinScreen = lazy(() => import('./JoinScreen.tsx'));

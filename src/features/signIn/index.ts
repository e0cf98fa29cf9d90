import { lazy } from '../../ui/lazy.tsx';

export const SignInScreen = lazy(() => import('./SignInScreen.tsx'));

export const JoinScreen = lazy(() => import('./JoinScreen.tsx'));

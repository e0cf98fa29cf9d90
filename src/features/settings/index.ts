import { lazy } from '../../ui/lazy.tsx';

export { describeCompleteness, describeLink } from './linkWords.ts';

export const SettingsView = lazy(() => import('./SettingsView.tsx'));

export const SignInForm = lazy(() => import('./SignInForm.tsx'));

export const HowToConnect = lazy(() => import('./HowToConnect.tsx'));

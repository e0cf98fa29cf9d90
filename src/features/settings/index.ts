import { lazy } from 'react';

export { describeCompleteness, describeLink } from './linkWords.ts';

export const SettingsView = lazy(async () => ({
  default: (await import('./SettingsView.tsx')).SettingsView,
}));

export const SignInForm = lazy(async () => ({
  default: (await import('./SignInForm.tsx')).SignInForm,
}));

export const HowToConnect = lazy(async () => ({
  default: (await import('./HowToConnect.tsx')).HowToConnect,
}));

import { onDemand } from '../../store/onDemand.ts';

export { describeCompleteness, describeLink } from './linkWords.ts';

export const SettingsView = onDemand(async () => (await import('./SettingsView.tsx')).SettingsView);

export const SignInForm = onDemand(async () => (await import('./SignInForm.tsx')).SignInForm);

export const HowToConnect = onDemand(async () => (await import('./HowToConnect.tsx')).HowToConnect);

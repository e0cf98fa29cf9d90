import type { ReactNode } from 'react';
import { useConfig } from '../../store/config.ts';
import { useLiveRows } from '../../store/rows.ts';
import { changeSettings, useSettings } from '../../store/settings.ts';
import { Check } from '../../ui/fields.tsx';
import { lazy, Suspense } from '../../ui/lazy.tsx';
import { Section } from '../../ui/Section.tsx';
import { Caution } from '../../ui/states.tsx';
import { NotificationSettings } from '../decisions/index.ts';
import { TrustedKeysSettings } from '../proofs/index.ts';
import { GuardrailSettings } from './GuardrailSettings.tsx';
import HowToConnect from './HowToConnect.tsx';
import { IdentitySettings } from './IdentitySettings.tsx';
import { AccountSettings } from './people/AccountSettings.tsx';
import { PeopleSettings } from './people/PeopleSettings.tsx';
import { SourceCard } from './SourceCard.tsx';
import { StorageSettings } from './StorageSettings.tsx';

const AgentSettings = lazy(() => import('./agents/AgentSettings.tsx'));

export default function SettingsView(): ReactNode {
  const links = useLiveRows('links');
  const { server } = useConfig();
  const isAdmin = server?.person.role === 'admin';
  const shortcuts = useSettings((settings) => settings.shortcuts);

  return (
    <div className="grid max-w-view items-start gap-x-8 gap-y-6 lg:grid-cols-2">
      <div className="flex min-w-0 flex-col gap-6">
        <Section title="Sources">
          <div className="flex flex-col gap-5">
            {!isSecureContext && (
              <Caution>
                This origin is insecure (plain HTTP). Deciding and verifying work, but anyone on the
                network can read or alter the page. Serve it over HTTPS.
              </Caution>
            )}
            {links.map((link) => (
              <SourceCard key={link.key} link={link} />
            ))}
            {links.length === 0 && <HowToConnect />}
          </div>
        </Section>

        {isAdmin && (
          <Section title="People">
            <PeopleSettings />
          </Section>
        )}

        {isAdmin && (
          <Section title="Agents" detail="tokens for signing in">
            <Suspense>
              <AgentSettings />
            </Suspense>
          </Section>
        )}

        <Section title="Guardrails" detail="set in the configuration file">
          <GuardrailSettings />
        </Section>
      </div>

      <div className="flex min-w-0 flex-col gap-6">
        {server && (
          <Section title="Account">
            <AccountSettings />
          </Section>
        )}

        <Section title="Identity">
          <IdentitySettings links={links} />
        </Section>

        <NotificationSettings />

        <Section title="Trusted keys" detail="for Chio proofs">
          <Suspense>
            <TrustedKeysSettings />
          </Suspense>
        </Section>

        <Section title="Journal">
          <StorageSettings />
        </Section>

        <Section title="Keyboard">
          <Check
            label="Single-key shortcuts (press ? for the list)"
            checked={shortcuts}
            onChange={({ target }) => changeSettings({ shortcuts: target.checked })}
          />
        </Section>
      </div>
    </div>
  );
}

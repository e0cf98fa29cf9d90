import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { Link } from '../../model/link.ts';
import { useSignIn } from '../../store/mutations.ts';
import { Button } from '../../ui/Button.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Caution, Problem } from '../../ui/states.tsx';

export default function SignInForm({ link }: { link: Link }): ReactNode {
  const [username, setUsername] = useState(link.identity?.username ?? '');
  const [password, setPassword] = useState('');
  const signIn = useSignIn(link.id);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (signIn.isPending) return;

    signIn.mutate({ username: username.trim(), password });
    setPassword('');
  }

  return (
    <form onSubmit={submit} aria-label={`Sign in to ${link.name}`} className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <TextField
          label="User name"
          autoComplete="username"
          autoCapitalize="off"
          required
          className="grow basis-40"
          value={username}
          onChange={({ target }) => setUsername(target.value)}
        />
        <TextField
          label="Password"
          type="password"
          autoComplete="current-password"
          required
          className="grow basis-40"
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
        <Button type="submit" offBecause={signIn.isPending && 'Signing in'}>
          Sign in
        </Button>
      </div>

      {!isSecureContext && (
        <Caution>This page is not on HTTPS: the password travels in the clear.</Caution>
      )}
      {signIn.error && <Problem>{signIn.error.message}</Problem>}
    </form>
  );
}

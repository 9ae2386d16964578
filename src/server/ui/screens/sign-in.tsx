import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ask, locked, rememberToken } from '../state/client.ts';

export function SignIn(): VNode {
  const [refused, setRefused] = useState(false);
  async function submit(event: Event, form: HTMLFormElement): Promise<void> {
    event.preventDefault();
    rememberToken(String(new FormData(form).get('token')).trim());
    await ask('api/status').then(
      () => locked.set(false),
      () => setRefused(true),
    );
  }
  return (
    <form class="card sign-in" onSubmit={(event) => submit(event, event.currentTarget)}>
      <img src="ui/icon.svg" alt="" />
      <h1>This crawl needs its token</h1>
      <p>
        It is the value of <code>DRAGLINE_TOKEN</code> or <code>--token</code> where the server was started.
      </p>
      <input name="token" type="password" aria-label="Token" placeholder="Token" required pattern="\s*[!-~]+\s*" autofocus />
      {refused && <p role="alert">That token was not accepted.</p>}
      <button type="submit" class="primary">
        Open the dashboard
      </button>
    </form>
  );
}

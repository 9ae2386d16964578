import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../base/errors.ts';
import { ask, locked, rememberToken } from '../state/client.ts';
import { PATIENCE } from '../state/overview.ts';

export function SignIn(): VNode {
  const [error, setError] = useState<string>();
  async function submit(event: Event, form: HTMLFormElement): Promise<void> {
    event.preventDefault();
    rememberToken(String(new FormData(form).get('token')).trim());
    await ask('ui/overview', { patience: PATIENCE }).then(
      () => locked.set(false),
      (fault) => setError(messageOf(fault)),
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
      {error && <p role="alert">{error}</p>}
      <button type="submit" class="primary">
        Open the dashboard
      </button>
    </form>
  );
}

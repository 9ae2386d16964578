import { Shared } from './shared.ts';

const system = matchMedia('(prefers-color-scheme: dark)');
const chosen = (): string => localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');

export const theme: Shared<string> = new Shared(chosen());

function apply(): void {
  document.documentElement.dataset.theme = chosen();
  theme.set(chosen());
}

/** Going back to the system's theme forgets the choice, so the dashboard follows the system again. */
export function toggleTheme(): void {
  const dark = theme.value !== 'dark';
  if (dark === system.matches) localStorage.removeItem('theme');
  else localStorage.setItem('theme', dark ? 'dark' : 'light');
  apply();
}

system.addEventListener('change', apply);
apply();

import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Overview } from '../shapes.ts';
import { formatBrief } from './format.ts';
import { Drawer } from './page/drawer.tsx';
import { AddDialog, Overlays, ShortcutsDialog, show } from './parts/dialogs.tsx';
import { Icon, type IconName } from './parts/icon.tsx';
import { Await } from './parts/states.tsx';
import { byCause, totalOf } from './parts/tally.tsx';
import { HostsScreen } from './screens/hosts.tsx';
import { OverviewScreen } from './screens/overview.tsx';
import { PagesScreen } from './screens/pages.tsx';
import { ProblemsScreen } from './screens/problems.tsx';
import { SignIn } from './screens/sign-in.tsx';
import { locked, useRemote } from './state/client.ts';
import { stepRows, useKeys } from './state/keys.ts';
import { go, linkTo, useRoute } from './state/route.ts';
import { useShared } from './state/shared.ts';
import { toggleTheme } from './state/theme.ts';

interface Screen {
  id: IconName;
  title: string;
  View(props: { crawl: Overview }): VNode;
  count?(crawl: Overview): number;
}

const SCREENS: Screen[] = [
  { id: 'overview', title: 'Overview', View: OverviewScreen },
  { id: 'hosts', title: 'Hosts', View: HostsScreen, count: ({ status }) => status.hosts },
  { id: 'pages', title: 'Pages', View: PagesScreen, count: ({ status }) => status.fetched + status.failed },
  { id: 'problems', title: 'Problems', View: ProblemsScreen, count: ({ status }) => totalOf(byCause(status)) },
];

const ACTIONS: { key: string; icon: IconName; title: string; run(): void }[] = [
  { key: 'a', icon: 'add', title: 'Add URLs', run: () => show(<AddDialog />) },
  { key: 't', icon: 'theme', title: 'Light or dark', run: toggleTheme },
  { key: '?', icon: 'keys', title: 'Shortcuts', run: () => show(<ShortcutsDialog />) },
];

function Sidebar({ current, crawl }: { current: Screen; crawl?: Overview }): VNode {
  return (
    <aside class="sidebar">
      <div class="brand">
        <img src="ui/icon.svg" alt="" />
        <span>
          <strong>Dragline</strong>
          <small>{crawl?.name}</small>
        </span>
      </div>
      <nav aria-label="Screens">
        {SCREENS.map(({ id, title, count }, i) => (
          <a key={id} href={linkTo(id)} aria-current={id === current.id} title={title}>
            <Icon name={id} />
            <span>{title}</span>
            {crawl && count && count(crawl) > 0 && <small>{formatBrief(count(crawl))}</small>}
            <kbd>{i + 1}</kbd>
          </a>
        ))}
      </nav>
      {ACTIONS.map(({ key, icon, title, run }) => (
        <button key={key} type="button" onClick={run} title={title}>
          <Icon name={icon} />
          <span>{title}</span>
          <kbd>{key}</kbd>
        </button>
      ))}
    </aside>
  );
}

function Dashboard(): VNode {
  const { screen, params } = useRoute();
  const overview = useRemote<Overview>('ui/overview', 1000);
  const current = SCREENS.find(({ id }) => id === screen) ?? SCREENS[0];
  const name = overview.value?.name;
  useEffect(() => {
    document.title = [current.title, name, 'Dragline'].filter(Boolean).join(' · ');
  }, [current, name]);
  useKeys({
    ...Object.fromEntries(SCREENS.map(({ id }, i) => [i + 1, () => go(linkTo(id))])),
    ...Object.fromEntries(ACTIONS.map(({ key, run }) => [key, run])),
    j: () => stepRows(1),
    k: () => stepRows(-1),
  });

  return (
    <div class="shell">
      <Sidebar current={current} crawl={overview.value} />
      <main>
        {overview.value && overview.error && (
          <p class="banner" role="alert">
            {overview.error} These are the last figures that it gave; the dashboard keeps trying.
          </p>
        )}
        <Await remote={overview}>{(crawl) => <current.View crawl={crawl} />}</Await>
      </main>
      {params.page && <Drawer key={params.page} url={params.page} />}
      <Overlays />
    </div>
  );
}

export function App(): VNode {
  return useShared(locked) ? <SignIn /> : <Dashboard />;
}

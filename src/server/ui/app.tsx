import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Overview } from '../shapes.ts';
import { AddDialog } from './control/add-dialog.tsx';
import { RunBar } from './control/run-bar.tsx';
import { Tray } from './download/tray.tsx';
import { formatBrief } from './format.ts';
import { Drawer } from './page/drawer.tsx';
import { WhyDialog } from './page/why-dialog.tsx';
import { Overlays, ShortcutsDialog, show } from './parts/dialogs.tsx';
import { Icon, type IconName } from './parts/icon.tsx';
import { Failure, Loading } from './parts/states.tsx';
import { byCause, totalOf } from './parts/tally.tsx';
import { DownloadScreen } from './screens/download.tsx';
import { HostsScreen } from './screens/hosts.tsx';
import { OverviewScreen } from './screens/overview.tsx';
import { PagesScreen } from './screens/pages.tsx';
import { ProblemsScreen } from './screens/problems.tsx';
import { SignIn } from './screens/sign-in.tsx';
import { StartScreen } from './screens/start.tsx';
import { TeachScreen } from './screens/teach.tsx';
import { locked } from './state/client.ts';
import { reload } from './state/edition.ts';
import { stepRows, useKeys } from './state/keys.ts';
import { useOverview } from './state/overview.ts';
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
  { id: 'teach', title: 'Teach', View: TeachScreen },
  { id: 'download', title: 'Download', View: DownloadScreen },
];

const ACTIONS: { key: string; icon: IconName; title: string; run(): void }[] = [
  { key: 'a', icon: 'add', title: 'Add URLs', run: () => show(<AddDialog />) },
  { key: 'w', icon: 'why', title: 'Why not fetched?', run: () => show(<WhyDialog />) },
  { key: 't', icon: 'theme', title: 'Light or dark', run: toggleTheme },
  { key: '?', icon: 'keys', title: 'Shortcuts', run: () => show(<ShortcutsDialog />) },
];

function Sidebar({ current, crawl }: { current: Screen; crawl: Overview }): VNode {
  return (
    <aside class="sidebar">
      <div class="brand">
        <img src="ui/icon.svg" alt="" />
        <span>
          <strong>Dragline</strong>
          <small>{crawl.name}</small>
        </span>
      </div>
      <nav aria-label="Screens">
        {SCREENS.map(({ id, title, count }, i) => (
          <a key={id} href={linkTo(id)} aria-current={id === current.id} title={title}>
            <Icon name={id} />
            <span>{title}</span>
            {count && count(crawl) > 0 && <small>{formatBrief(count(crawl))}</small>}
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

function Dashboard({ crawl }: { crawl: Overview }): VNode {
  const { screen, params } = useRoute();
  const current = SCREENS.find(({ id }) => id === screen) ?? SCREENS[0];
  const { name } = crawl;
  useEffect(() => {
    document.title = [current.title, name, 'Dragline'].join(' · ');
  }, [current, name]);
  useKeys({
    ...Object.fromEntries(SCREENS.map(({ id }, i) => [i + 1, () => go(linkTo(id))])),
    ...Object.fromEntries(ACTIONS.map(({ key, run }) => [key, run])),
    r: reload,
    j: () => stepRows(1),
    k: () => stepRows(-1),
  });

  return (
    <div class="shell">
      <Sidebar current={current} crawl={crawl} />
      <main>
        <RunBar crawl={crawl} />
        <current.View crawl={crawl} />
      </main>
      {params.page && <Drawer key={params.page} url={params.page} />}
      <Tray />
      <Overlays />
    </div>
  );
}

function Served(): VNode {
  const { value, error, retry } = useOverview();
  if (!value) return error ? <Failure error={error} retry={retry} /> : <Loading />;
  return 'status' in value ? <Dashboard crawl={value} /> : <StartScreen setup={value} />;
}

export function App(): VNode {
  return useShared(locked) ? <SignIn /> : <Served />;
}

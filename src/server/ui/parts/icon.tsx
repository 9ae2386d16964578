import type { VNode } from 'preact';

const SHAPES = {
  overview: 'M3 12h4l3-8 4 16 3-8h4',
  hosts: 'M4 4h16v6H4zM4 14h16v6H4zM8 7h.01M8 17h.01',
  pages: 'M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h5',
  problems: 'M12 4 2.5 20h19zM12 10v4M12 17h.01',
  teach: 'M10 10l11 4-5 2-2 5zM9 3v2M3 9h2M4.5 4.5l1.5 1.5M14 5l-1.5 1.5M5 14l1.5-1.5',
  download: 'M12 4v11M7 10l5 5 5-5M5 20h14',
  why: 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 17h.01',
  search: 'M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5',
  add: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6 6 18',
  pause: 'M9 5v14M15 5v14',
  resume: 'M7 5v14l12-7z',
  stop: 'M6 6h12v12H6z',
  options: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6',
  rules: 'M4 5h16l-6 8v6l-4-2v-4z',
  remove: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  theme: 'M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10',
  keys: 'M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8',
  outside: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  check: 'M5 13l4 4L19 7',
  refresh: 'M20 5v5h-5M19.5 10A8 8 0 1 0 19 16',
};

export type IconName = keyof typeof SHAPES;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={SHAPES[name]} />
    </svg>
  );
}

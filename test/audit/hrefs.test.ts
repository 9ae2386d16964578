import { expect, it } from 'vitest';
import { fragmentOf, isMalformed, leadsNowhere } from '../../src/audit/read/hrefs.ts';

it('tells a mistyped address from one that is meant for another program', () => {
  const malformed = (href) => isMalformed(href, 'https://a.test/');
  const mistyped = ['htp://a.test', 'htps://a.test', 'ttp://a.test', 'hhttps://a.test', 'http://', 'http://a b.test/', 'a.test:8080/x'];
  expect(mistyped.filter((href) => !malformed(href))).toEqual([]);
  expect(['mailto:a@a.test', 'tel:123', 'ssh://a.test', 'ftp://a.test', 'javascript:go()', 'data:,x'].filter(malformed)).toEqual([]);
});

it('looks for a fragment as a browser does', () => {
  const isLost = (href) => leadsNowhere(fragmentOf(href), new Set(['é', 'a%20b', 'intro']));
  expect(['/', '#', '#TOP', '#%C3%A9', '#a%20b', '#intro:~:text=x', '#:~:text=x', '#!/route', '#/route', '#tab=2'].filter(isLost)).toEqual(
    [],
  );
  expect(['#Intro', '/x#topic', '#%'].filter(isLost)).toHaveLength(3);
});

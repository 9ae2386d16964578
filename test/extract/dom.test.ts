import { describe, expect, it } from 'vitest';
import { baseUrl, findElement, findElements, parseHtml, textOf } from '../../src/extract/dom.ts';

const depthOf = (node) => 1 + (node.children ?? []).reduce((most, child) => Math.max(most, depthOf(child)), 0);

describe('parseHtml', () => {
  it('repairs markup as a browser does', () => {
    const document = parseHtml('<table><tr><td><font>a<td>b</table><ul><li><b>c<li>d</ul>');
    const names = findElements(document, () => true).map((element) => element.name);
    expect(names.join(' ')).toBe('html head body table tbody tr td font td ul li b li b');
  });

  it.each(['<div>', '<b>', '<table><tr><td>', '<svg><g>', '<form><div></form>', '<ul><li>'])('bounds the depth of nested %s', (tags) => {
    const document = parseHtml(`${tags.repeat(5000)}deep`);
    expect(depthOf(document)).toBeLessThan(1100);
    expect(findElement(document, (element) => element.children.some((child) => child.data === 'deep'))).not.toBeNull();
  });

  it('reopens only a few unclosed formatting elements', () => {
    const bold = Array.from({ length: 200 }, (_, i) => `<b id=${i}>`).join('');
    expect(findElements(parseHtml(`<p>${bold}${'<p>x'.repeat(100)}`), () => true).length).toBeLessThan(2000);
  });
});

it('textOf parts blocks, joins inline elements and skips scripts', () => {
  expect(textOf(parseHtml('<title>t</title><p>a<b>b</b><br>c</p><script>x</script><p>d&nbsp; e'))).toBe('ab c d e');
});

it('baseUrl takes a web address from <base>', () => {
  expect(baseUrl(parseHtml('<base href="/x/">'), 'http://a.test/y')).toBe('http://a.test/x/');
  expect(baseUrl(parseHtml('<base href="javascript:1">'), 'http://a.test/y')).toBe('http://a.test/y');
});

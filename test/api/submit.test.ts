// What `page.submit()` sends, beside what Chromium sends for the same form.
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { wantedBySubmit } from '../../src/api/submit.ts';
import { PageView } from '../../src/extract/page-view.ts';
import { locateChromium } from '../../src/render/locate.ts';
import { haveChromium } from '../support/chromium.ts';

const PAGE = 'https://a.test/shop/list?old=1';

function submit(markup, css, values = {}, encoding = 'utf-8') {
  const view = new PageView({ url: PAGE, headers: { 'content-type': 'text/html; charset=utf-8' }, body: Buffer.from(markup) });
  const warnings = [];
  const page = { url: PAGE, document: view.document(), encoding };
  const wanted = wantedBySubmit(page, css, view.select(css), values, (message) => warnings.push(message));
  return { ...wanted, text: wanted.body?.toString('latin1'), warnings };
}

const CONTROLS = `<input type=hidden name=state value="a+b &amp; c"><input name=q value="é~*'&#x20ac;&#x4e2d;"><input name=off disabled>
  <input type=checkbox name=c checked><input type=checkbox name=c value=2 checked><input type=checkbox name=c value=3>
  <input type=radio name=r value=1 checked><input type=radio name=r value=2 checked><input type=hidden name=_charset_>
  <select name=one><option disabled>Pick<option> two
  words </select><select name=many multiple><option selected>a<option>b<option selected value="">c</select><select name=none size=3><option>a</select>
  <textarea name='t"x'>\nline\nnext</textarea><fieldset disabled><input name=shut></fieldset><input type=file name=f><input type=reset name=no>
  <button type=button name=nor>x</button><button name=other value=1>x</button><button id=go name=go value=2>x</button>`;

describe.runIf(haveChromium())('as Chromium does', () => {
  let browser = null;
  let tab = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: locateChromium(), args: ['--host-resolver-rules=MAP * ~NOTFOUND'] });
    tab = await browser.newPage();
  });
  afterAll(() => browser?.close());

  it.each([
    ['a POST', `<form method=POST action=find>${CONTROLS}</form><input name=stray>`],
    ['a GET', `<base href=/other/><form action="find?gone=1">${CONTROLS}</form>`],
    ['several parts', `<form method=post enctype=multipart/form-data>${CONTROLS}</form>`],
    ['plain text', `<form method=post enctype=text/plain>${CONTROLS}</form>`],
    ['a legacy encoding', `<form method=post accept-charset=Shift_JIS><input name=q value="中 é"><input id=go type=submit name=s></form>`],
    [
      'a form in a table',
      '<table><form method=post><tr><td><input name=a value=1><tr><td><button id=go>x</button></form></table><input name=b>',
    ],
    [
      'controls elsewhere',
      '<input form=f name=a><form id=f><input form=g name=b></form><button id=go form=f formmethod=post formaction=//b.test/x>x</button>',
    ],
  ])('sends %s', async (_, markup) => {
    let answered = false;
    await tab.route('**', (route) => {
      route.fulfill({ contentType: 'text/html; charset=utf-8', body: answered ? '' : markup });
      answered = true;
    });
    await tab.goto(PAGE);
    const [request] = await Promise.all([tab.waitForRequest('**'), tab.waitForEvent('load'), tab.evaluate('go.click()')]);
    const ours = submit(markup, '#go');
    const plain = (text) => text?.replace(/-+(?:WebKitFormBoundary|dragline)\w+/g, '--');
    expect([ours.url, ours.method, plain(ours.text), plain(ours.headers['content-type']), ours.headers.referer]).toEqual([
      request.url(),
      request.method(),
      plain(request.postDataBuffer()?.toString('latin1')),
      plain(request.headers()['content-type']),
      request.headers().referer,
    ]);
  });
});

it('puts each value in the place of its control', () => {
  const form = `<form method=post><input name=q value=old><select name=in><option value=1>All<option value=2>Books</select>
    <input type=checkbox name=new value=y><input type=checkbox name=used checked><input type=hidden name=exact value=true><input name=tag>
    <input name=gone><input type=submit name=do value=Find><input type=submit name=do value=Next></form>`;
  const values = { tag: ['a', 2], q: 'да', in: 'Books', new: true, used: false, exact: false, gone: null, do: 'Next' };
  expect(submit(form, 'form', values, 'windows-1251')).toMatchObject({
    text: 'q=%E4%E0&in=2&new=y&exact=false&tag=a&tag=2&do=Next',
    warnings: [],
  });
  expect(submit(form, 'select', { typo: 1 }).warnings).toEqual([expect.stringMatching(/no field typo.*It has q, in, new/)]);
  expect(submit(form, 'form', { __EVENTTARGET: 'grid' }).text).toMatch(/gone=&__EVENTTARGET=grid$/);
});

it('makes the same request of the same multipart form', () => {
  const form = '<form method=post enctype=multipart/form-data><input name=q></form>';
  expect(submit(form, 'form', { q: 1 })).toEqual(submit(form, 'form', { q: 1 }));
});

it.each([
  ['<form id=a></form><p>', 'p', {}, /no form of.*It has form\[id="a"\]/],
  ['<form action="javascript:go()"></form>', 'form', {}, /sent by a script/],
  ['<form><input type=password name=p></form>', 'form', { p: 'x' }, /secret in a URL/],
  ['<form><input type=file name=f></form>', 'form', { f: 'a.txt' }, /cannot upload/],
  ['<form></form>', 'form', 'q=1', /as an object/],
])('refuses %s', (markup, css, values, message) => {
  expect(() => submit(markup, css, values)).toThrow(message);
});

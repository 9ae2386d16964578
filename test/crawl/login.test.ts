import { describe, expect, it } from 'vitest';
import { DraglineError } from '../../src/base/errors.ts';
import { logIn } from '../../src/crawl/login/log-in.ts';

const FIELDS = '<input name=user><input type=password name=pass>';
const form = (action = '/session', fields = FIELDS) => `<form method=post action="${action}">${fields}</form>`;
const redirect = (location, status = 302) => ({ status, headers: { location } });

/** Logs in to a site made of `pages`, and reports what was posted where. */
async function attempt(pages, values = { user: 'me', pass: 'SECRET' }) {
  const posts = [];
  async function fetch(request) {
    if (request.body) posts.push(request);
    const page = pages[request.url.replace('https://a.test', '')];
    if (page instanceof Error) throw page;
    const { body = '', ...rest } = typeof page === 'string' ? { body: page } : (page ?? { status: 404 });
    return { status: 200, headers: { 'content-type': 'text/html' }, body: Buffer.from(body), elapsed: 1, ...rest };
  }
  const outcome = await logIn({ url: 'https://a.test/login', form: Object.entries(values) }, fetch).catch((error) => ({ error }));
  return { ...outcome, posts, sent: posts.map(({ url, body }) => `${url} ${body}`) };
}

describe('a login', () => {
  it('sends what a browser would, to the right one of several forms', async () => {
    const fields = `<input type=hidden name=token value="a&amp;b">${FIELDS}<input type=checkbox name=stay checked><input type=checkbox name=no>
      <select name=lang><option>de<option value=en selected>English</select><input name=off disabled><button name=do value=in></button><button name=forgot></button>`;
    const signUp = form('/join', `${FIELDS}<input type=password name=again>`);
    const { landedAt, sent, posts } = await attempt(
      {
        '/login': redirect('/account/login'),
        '/account/login': `<meta charset=utf-8><base href=/auth/><form action=/search><input name=q></form>${signUp}${form('session', fields)}`,
        '/auth/session': redirect('/home', 303),
        '/home': form('/password', '<input type=password name=old><input type=password name=pass>'),
      },
      { user: 'mé', pass: 'a b&c=+%' },
    );
    expect(sent).toEqual(['https://a.test/auth/session token=a%26b&user=m%C3%A9&pass=a+b%26c%3D%2B%25&stay=on&lang=en&do=in']);
    expect(posts[0].headers).toMatchObject({ origin: 'https://a.test', referer: 'https://a.test/account/login' });
    expect(landedAt).toBe('https://a.test/home');
  });

  it("reads sloppy markup, and answers in the page's encoding", async () => {
    const page = `<meta charset=windows-1251><div><form method=POST action=https://www.a.test/in></div><table><tr><td>${FIELDS}</table>`;
    const { sent, error } = await attempt({ '/login': page, 'https://www.a.test/in': redirect('/gone') }, { user: 'да', pass: 'x' });
    expect([sent, error]).toEqual([['https://www.a.test/in user=%E4%E0&pass=x'], undefined]);
  });

  it('can be multipart, and is sent again after a 307', async () => {
    const page = form().replace('<form', '<form enctype=multipart/form-data');
    const { posts } = await attempt({ '/login': page, '/session': redirect('/session/', 307), '/session/': 'Welcome' });
    expect((await new Response(posts[1].body, { headers: posts[1].headers }).formData()).get('pass')).toBe('SECRET');
  });

  const labelled = (action, label, more = '', name = 'user') =>
    form(action, `<input name=${name}><input type=password name=pass ${more}><button>${label}</button>`);

  it.each([
    ['its button', labelled('/a', 'Konto erstellen') + labelled('/b', 'Weiter')],
    ['its address', form('/users/sign_up') + form('/b')],
    ['its autocomplete', labelled('/a', 'Go', 'autocomplete=new-password') + labelled('/b', 'Go')],
    ['being the only one', labelled('/b', 'Go', 'autocomplete=new-password')],
  ])('tells the form that signs in by %s', async (_, page) => {
    expect((await attempt({ '/login': page, '/b': 'Welcome' })).sent).toEqual(['https://a.test/b user=me&pass=SECRET']);
  });

  it('never goes to a form that signs up, however well the names fit it', async () => {
    const beside = await attempt({ '/login': labelled('/a', 'Register') + labelled('/b', 'Log in', '', 'email') });
    expect([beside.sent, beside.error.message]).toEqual([[], expect.stringContaining('has the fields email, pass, and no user')]);
    const alone = await attempt({ '/login': labelled('/a', 'Register') });
    expect([alone.sent, alone.error.message]).toEqual([[], expect.stringContaining('is for signing up')]);
  });

  it('presses the button that signs in, in a form that spans the page', async () => {
    const page = form(
      '/b',
      `<input type=submit name=s value=Search>${FIELDS}<input type=submit name=r value=Register><input type=submit name=l value="Log in">`,
    );
    expect((await attempt({ '/login': page, '/b': 'Welcome' })).sent).toEqual(['https://a.test/b user=me&pass=SECRET&l=Log+in']);
  });

  it('can ask for the name first and the password after', async () => {
    const { sent, landedAt } = await attempt({
      '/login': form('/name', '<input name=user>'),
      '/name': form('/session', '<input type=password name=pass>'),
      '/session': 'Welcome',
    });
    expect(sent).toEqual(['https://a.test/name user=me', 'https://a.test/session pass=SECRET&user=me']);
    expect(landedAt).toBe('https://a.test/session');
  });

  it('is accepted when a site that always shows its form also offers to log out', async () => {
    expect((await attempt({ '/login': form(), '/session': `${form()}<a href=/logout>bye</a>` })).error).toBeUndefined();
  });
});

describe('a login fails, naming no secret,', () => {
  it.each([
    ['with no page', {}, 0, /answered 404/],
    ['with no form', { '/login': '<div id=app></div>' }, 0, /no login form.*--cookies/],
    ['with other field names', { '/login': form('/s', '<input name=email><input type=password name=pw>') }, 0, /fields email, pw/],
    ['with no value for the password', { '/login': form('/s', '<input name=user><input type=password name=pw>') }, 0, /fields user, pw/],
    ['with a form for another host', { '/login': form('https://b.test/') }, 0, /sent to b\.test/],
    ['with a form for a subdomain', { '/login': form('https://x.a.test/') }, 0, /sent to x\.a\.test/],
    ['after a redirect to another host', { '/login': redirect('https://b.test/'), 'https://b.test/': form() }, 0, /sent to b\.test/],
    ['with a form that drops TLS', { '/login': form('http://a.test/session') }, 0, /unencrypted/],
    ['with a form that would put it in a URL', { '/login': `<form>${FIELDS}</form>` }, 0, /password in a URL/],
    ['on a 307 to another host', { '/login': form(), '/session': redirect('https://b.test/', 307) }, 1, /sent to b\.test/],
    ['on a 308 to http', { '/login': form(), '/session': redirect('http://a.test/s?p=SECRET', 308) }, 1, /unencrypted/],
    ['when the form comes back', { '/login': form(), '/session': redirect('/login') }, 1, /refused.*form again/],
    ['on a 403', { '/login': form(), '/session': redirect('/no?p=SECRET'), '/no?p=SECRET': { status: 403 } }, 1, /refused.*403/],
    ['when the site says so', { '/login': form(), '/session': '<p>Invalid password SECRET' }, 1, /refused.*wrong/],
    ['in a circle of redirects', { '/login': redirect('/login') }, 0, /more than 10/],
    ['when the site is down', { '/login': new Error('the connection was refused') }, 0, /login failed.*connection was refused/],
  ])('%s', async (_, pages, postCount, message) => {
    const { error, posts } = await attempt(pages);
    expect(error).toBeInstanceOf(DraglineError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('SECRET');
    expect(posts).toHaveLength(postCount);
  });
});

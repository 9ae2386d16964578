import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { completeDraft } from '../../src/extract/content/draft.ts';
import { fragmentMarkdown, wholeContent } from '../../src/extract/content/index.ts';
import { parseMarkup } from '../../src/extract/flat/parse.ts';
import { PageView } from '../../src/extract/page-view.ts';

const URL = 'https://a.test/docs/';
const whole = (html) => wholeContent(parseMarkup(html), URL);
const markdown = (html) => whole(html).markdown();
const writes = (cases) => it.each(cases)('writes %s', (_, html, expected) => expect(markdown(html)).toBe(expected));
const fence = (language, ...lines) => `\`\`\`${language}\n${lines.join('\n')}\n\`\`\``;
const tex = String.raw;

describe('blocks', () => {
  writes([
    ['headings', '<h2>Use <code>x</code><a class="headerlink" href="#u">¶</a></h2>', '## Use `x`'],
    ['a heading that links to itself', '<h2 id=u><a class=header href="#u">Use</a></h2>', '## Use'],
    ['line breaks', '<p>a<br>b<br><br>c', 'a  \nb\n\nc'],
    ['nested lists', '<ol start=9><li>a<ul><li>b<li>c</ul><li>d</ol>', '9. a\n   - b\n   - c\n10. d'],
    ['the numbers that items have', '<ol reversed><li>a<li value=7>b<li>c</ol>', '3. a\n7. b\n6. c'],
    ['a list directly in a list', '<ul><li>a</li><ul><li>b</ul></ul>', '- a\n  - b'],
    ['tasks', '<ul><li><input type=checkbox checked disabled> a<li><p><input type=checkbox> b</ul>', '- [x] a\n- [ ] b'],
    ['a table of contents', '<dl><dt><a href=a>a</a><dd><dl><dt><a href=b>b</a></dl></dl>', `- [a](${URL}a)\n  - [b](${URL}b)`],
    ['sections that are items', '<ul><li><section><h2>a</h2>b</section><li><h2>c</h2></ul>', '## a\n\nb\n\n## c'],
    ['letters and numerals', '<ol type=a><li>x<li>y</ol>z<ol type=I start=14><li>w</ol>', '- a. x\n- b. y\n\nz\n\n- XIV. w'],
    [
      'a term above the headings of its definition',
      '<h2>a</h2><dl><dt><a name=f></a>f (s)<dd><h3>Returns</h3>b</dl>',
      '## a\n\n### `f (s)`\n\n#### Returns\n\nb',
    ],
    ['a badge after a term', '<dl><dt><span>not n</span><span class=type>procedure</span><dd>b</dl>', 'not n procedure\n\nb'],
    ['a signature in a box', '<h1>a</h1><div class=functionHeader>def f(x):</div>b', '# a\n\n## `def f(x):`\n\nb'],
    ['names that a style sheet parts', '<h1>Client<span class=sep></span>set_id</h1>', '# Client set_id'],
    ['a link within a sentence', '<p>See the <a class=source href=/s>source</a> for more.', 'See the [source](https://a.test/s) for more.'],
    ['definitions', '<dl><dt>a<dd>b</dl>', 'a\n\nb'],
    ['quotes', '<blockquote><p>a<p>b</blockquote>', '> a\n>\n> b'],
    ['rules, between blocks only', '<hr>a<hr><hr>b<hr>', 'a\n\n* * *\n\nb'],
    ['a link around a card', '<a href="/x"><h3>a</h3><p>b</p></a>', '### [a](https://a.test/x)\n\n[b](https://a.test/x)'],
    [
      'signatures as headings, by their nesting',
      `<h2>Jars</h2><dl class="py class"><dt class="sig" id=cookie.Jar><em>class </em>Jar(<a href=/p>policy</a>)<a class=reference href=/s><span class=viewcode-link>[source]</span></a>
       <dd>A jar.<dl class=method><dt id=cookie.Jar.add>add(*items)<dd>Adds.</dl></dl>`,
      '## Jars\n\n### `class Jar(policy)`\n\nA jar.\n\n#### `add(*items)`\n\nAdds.',
    ],
  ]);

  it('grows with the page, however deep its lists and wide its spans', () => {
    const html = `${'<ul><li>a'.repeat(100)}</ul><table><tr><td colspan=99999999 rowspan=99999999>b<td>c<tr><td>d</table>`;
    expect(markdown(html).length).toBeLessThan(8000);
  });

  it('grows with the page, however often a cell is repeated', () => {
    const html = `<table><tr><td rowspan=9999><a href="/${'a'.repeat(1000)}">b</a><td>c${'<tr><td>d'.repeat(1000)}</table>`;
    expect(markdown(html).length).toBeLessThan(6 * html.length);
    const records = `<table><tr><th>${'a'.repeat(9000)}<th>b<tr><td rowspan=9999><pre>c\nd</pre>${'<tr><td>e'.repeat(1000)}</table>`;
    expect(markdown(records).length).toBeLessThan(6 * records.length);
  });

  it('parts cells with tabs and paragraphs with empty lines in plain text', () => {
    expect(whole('<p>a<ul><li>b<li>c</ul><p>d<table><tr><td>e<td>f<tr><td>g<td>h</table>').text()).toBe('a\n\nb\nc\n\nd\n\ne\tf\ng\th');
  });

  it('writes a piece of a table', () => expect(fragmentMarkdown('<td>a <b>b</b></td>', URL)).toBe('a **b**'));
});

describe('within a line', () => {
  writes([
    ['emphasis', '<p>a<b> b </b><i>c</i> <del>d</del> snake_case', 'a **b** *c* ~~d~~ snake_case'],
    ['emphasis beside full-width punctuation', '<p><b>注意：</b>この数字と<em>「港」</em>は', '**注意**：この数字と「*港*」は'],
    ['no emphasis that would stay as asterisks', '<p>a<b><code>x</code></b>b', 'a`x`b'],
    ['signs as they are', '<p>a &lt; b, c &lt;= d, &lt;T&gt;, R&amp;D, &amp;lt;', tex`a < b, c <= d, \<T>, R&D, \&lt;`],
    [
      'scripts',
      '<p>2<sup>32</sup> H<sub>2</sub>O 10<sup>−9</sup> e<sup>k+1</sup> 2<sup>2<sup>n</sup></sup>',
      '2³² H₂O 10⁻⁹ e^(k+1) 2^(2ⁿ)',
    ],
    [
      'a link on its own part of a script',
      '<p>x<sub><a href=i>i</a>+1</sub> y<sub>max, <a href=n>note</a></sub>',
      tex`x[ᵢ](${URL}i)₊₁ y\_(max, [note](${URL}n))`,
    ],
    ['two links in a subscript', '<p>x<sub><a href=i>i</a>,<a href=j>j</a></sub>', tex`x\_([i](${URL}i),[j](${URL}j))`],
    ['a reference with its brackets', '<p>x<sup>[<a href=r>1</a>]</sup>', tex`x[\[1\]](${URL}r)`],
    ['scripts that a style makes', '<p>m<span style="vertical-align: super">2</span> CO<span class=subscript>2</span>', 'm² CO₂'],
    ['what is raised only for looks', '<p><sup>New</sup> 1<sup>st</sup> Acme<sup>®</sup>', 'New 1st Acme®'],
    ['links', '<a href="x (1).html#y">a</a> <a href="mailto:b@a.test">b</a>', `[a](${URL}x%20%281%29.html#y) [b](mailto:b@a.test)`],
    ['a space that stood in what is left out', '<p>a<span class=sr-only> (new tab) </span>b', 'a b'],
    [
      'a lazy picture',
      '<img src="data:," data-src="/p.png" alt="A"><noscript><img src="/p.png" alt="A"></noscript>',
      '![A](https://a.test/p.png)',
    ],
    ['a picture by any data attribute', '<img src="/blank.gif" data-actualsrc="/p.png">', '![](https://a.test/p.png)'],
    ['a picture by a lazy set', '<img src=/blank.svg width=1 data-srcset="/p.png 300w">', '![](https://a.test/p.png)'],
    ['a picture by its sources', '<picture><source srcset="/p.webp 1x, /q.webp 2x"><img alt=A></picture>', '![A](https://a.test/p.webp)'],
    [
      'spans that a style sheet sets apart',
      '<span class=brand>Petzl</span><span class=name>Tikka</span> <span>Mc</span><span>Coy</span>',
      'Petzl Tikka McCoy',
    ],
    [
      "a diagram's labels",
      '<svg><path/><g><title>n1-&gt;n2</title><text>a</text></g><title>a&#45;&gt;b</title><text><tspan>b</tspan></text><text>c</text></svg>',
      'a · a → b · b · c',
    ],
    ["not a logo's", '<p>a<svg><text>b</text></svg>', 'a'],
    [
      'what a style strikes or sets apart',
      '<span style="text-decoration:line-through">$20</span> <span style="display:block">1</span><span style="display:block">2</span>',
      '~~$20~~ 1 2',
    ],
    ['no tracking pixel', '<p>a<img src="/t.gif" width=1>', 'a'],
  ]);

  it('keeps the spaces on both sides of what has no text', () => {
    const html = `<p>a <img class=math alt=x src=/x.png> b <script type=math/tex>y</script> c <a href=/d><img src=/e.png></a> f <img src=/g.png>h`;
    expect(markdown(html)).toBe('a $x$ b $y$ c [![](https://a.test/e.png)](https://a.test/d) f ![](https://a.test/g.png)h');
  });

  it('keeps an exponent in plain text and in code', () => {
    expect(whole('<p>2<sup>32</sup><pre>x<sub>1</sub></pre>').text()).toBe('2³²\n\nx₁');
  });
});

describe('controls', () => {
  writes([
    ['no edit link', '<h2>A<span class="mw-editsection">[<a href=/e>edit</a>]</span></h2>', '## A'],
    ['no permalink', '<h3>A<span><a class="mark" href="#a" id="a">#</a></span></h3>', '### A'],
    ['no link to the source', '<div><a class="src" href=/s>Source</a><h4>f()</h4></div>', '#### f()'],
    ['no button to copy', '<div><button>Copy</button><pre>x</pre></div>', fence('', 'x')],
    ['no link that skips', '<a href="#nav">Jump to navigation</a><p>a', 'a'],
    [
      'the same words in a sentence',
      '<p>Press <button>Copy</button> and see the <a href=/s>source</a>.',
      'Press Copy and see the [source](https://a.test/s).',
    ],
    [
      'text whose class only sounds like a control',
      '<p class="copy">Copy the file first, and then run it.<p class=source>Reuters',
      'Copy the file first, and then run it.\n\nReuters',
    ],
    ["an accordion's title", '<h3><button aria-expanded=false>Is it free?</button></h3><div hidden>Yes.</div>', '### Is it free?\n\nYes.'],
    ['an index entry that is a sign', '<ul><li><a href="/x#hash">#</a></ul>', '- [#](https://a.test/x#hash)'],
  ]);
});

describe('listings', () => {
  writes([
    [
      'a listing in a frame',
      '<table class=lstframe><tr><td class=lstlisting>if x:\n    y(2*a)</td></tr></table>',
      fence('', 'if x:', '    y(2*a)'),
    ],
    ['a listing with a caption', '<table><caption>One</caption><tr><td class=lstlisting>a\nb</table>', `One\n\n${fence('', 'a', 'b')}`],
    ['words on two lines of markup', '<div class=verbatim>a\nb<br>c</div>', fence('', 'a b', 'c')],
    ['verbatim words as they are', '<p><code class=verbatim>-v</code>', '`-v`'],
    [
      'the numbers with which lines of code start',
      '<pre><span class=token-line><span class="token number">1</span>, 2</span>\n<span class="hl num">42</span></pre>',
      fence('', '1, 2', '42'),
    ],
    [
      'lines that are named for their numbers',
      '<pre><span class="code-line line-number">[\n</span><span class="code-line line-number">  443\n</span>]</pre>',
      fence('', '[', '  443', ']'),
    ],
    [
      'no number that only its padding marks',
      '<pre><span></span><span style="padding-left: 5px; padding-right: 5px;">1</span>10 PRINT</pre>',
      fence('', '10 PRINT'),
    ],
    [
      "Prism's diff",
      '<pre><span class="code-line deleted"><span class="token line"></span>-<span class="token line">b\n</span></span></pre>',
      fence('', '-b'),
    ],
    ['no hover text', '<pre>let <span class=twoslash-popup-container>let a: 1</span>a</pre>', fence('', 'let a')],
    ['a replaced word', '<pre>x = <del>old</del><ins>new</ins>;</pre>', fence('', 'x = [-old-]{+new+};')],
    ['no label of a fold', '<pre><details><summary>1 collapsed line</summary><div>a()</div></details></pre>', fence('', 'a()')],
    ['a verbatim block', '<div class=verbatim>a\n  b</div>', fence('', 'a', '  b')],
    ['no menu within code', '<pre>set <a href=#>ca</a><ul class=dropdown-menu><li>Found in</ul> on</pre>', fence('', 'set ca on')],
  ]);
});

describe('code', () => {
  writes([
    ['code', '<pre><code class="language-js">if (a &lt; b) {\r\n  c();\n}\n</code></pre>', fence('js', 'if (a < b) {', '  c();', '}')],
    [
      'a language on a wrapper',
      '<div class="highlight-python3 notranslate"><div class=highlight><pre>x</pre></div></div>',
      fence('python3', 'x'),
    ],
    ['a line to an element', '<pre><div>a</div><div>  b</div></pre>', fence('', 'a', '  b')],
    ['empty lines', '<pre><span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span></pre>', fence('', 'a', '', 'b')],
    ['lines that only a style sheet breaks', '<pre><span class=line>a</span><span class=line>b</span></pre>', fence('', 'a', 'b')],
    ['code that holds a fence', '<pre>```\nx</pre>', '````\n```\nx\n````'],
    ['code in a list', '<ul><li>a<pre>b\nc</pre></ul>', '- a\n\n  ```\n  b\n  c\n  ```'],
    ['no line numbers', '<pre><span class=linenos> 1</span>a\n<span class=linenos>10</span>  b</pre>', fence('', 'a', '  b')],
    ['a number that starts a line', '<pre><span class=number>1</span> + <span class=number>2</span></pre>', fence('', '1 + 2')],
    [
      'code beside a gutter',
      '<div class="highlight-c"><table><tr><td><pre>1\n2</pre><td><div><pre>a\n  b\n</pre></div></table></div>',
      fence('c', 'a', '  b'),
    ],
    [
      'a row for each line',
      '<table>\n<tr><td class=blob-num></td>\n <td class=blob-code>a</td></tr>\n<tr><td class=blob-num></td>\n <td class=blob-code>  b</td></table>',
      fence('', 'a', '  b'),
    ],
    [
      'code of divs',
      '<div class=fragment><div class=line><span class=lineno>  1</span>a {</div>\n<div class=line> </div>\n<div class=line>  b</div></div>',
      fence('', 'a {', ' ', '  b'),
    ],
    ['no numbers that cannot be selected', '<pre><span style="user-select:none">1</span>a</pre>', fence('', 'a')],
    [
      'no gutter or label beside the code',
      '<div><span class=lang>sh</span><pre>a</pre><div class=line-numbers-wrapper>1<br>2</div></div>',
      fence('', 'a'),
    ],
    ['an empty line once', '<pre><span class=token-line>a<br></span><span class=token-line>\n<br></span>b</pre>', fence('', 'a', '', 'b')],
    ['inserted and deleted lines', '<pre>a\n<del>b</del>\n<ins>c\n</ins>d <ins>e</ins></pre>', fence('', ' a', '-b', '+c', ' d e')],
    ['no code for a menu of languages', '<div class=language-menu><div>de</div><div>en</div></div>', 'de\n\nen'],
    ['code between breaks', '<p><code>a<br>\n&nbsp;&nbsp;b</code></p>', fence('', 'a', '  b')],
    [
      'diff marks that only a class gives',
      '<pre class=language-js><span class=line>a</span>\n<span class="line diff remove">b</span>\n<span class="line diff add">c</span></pre>',
      fence('js', ' a', '-b', '+c'),
    ],
  ]);
});

describe('notation with a bar', () => {
  const overlined = (text) => `<span style="text-decoration: overline">${text}</span>`;
  const fraction = (above, below) => `<table class=display><tr><td>${above}<tr><td class=hrule></td><tr><td>${below}</table>`;
  writes([
    ['the reach of a root', `1/√${overlined('x<sup>2</sup>+1')} + √${overlined(2)}`, '1/√(x²+1) + √2'],
    ['a root before a factor', `√${overlined(2)}3`, '√(2)3'],
    ['a picture under a root', `√${overlined('<img src=/a.png alt=a>')}`, '√(![a](https://a.test/a.png))'],
    ['a negation within another', overlined(`A + ${overlined('B')}`), '‾(A + B\u0305)'],
    ['a gap for what MathJax only draws', 'a <mjx-container><svg></svg></mjx-container> b', tex`a $\text{[formula]}$ b`],
    ['a gap for what KaTeX only stacks', '<span class=katex><span class=vlist><b>2</b><b>1</b></span></span>', tex`$\text{[formula]}$`],
    ['recurring digits', `0.1${overlined(42)}`, '0.14\u03052\u0305'],
    [
      'fractions that are tables',
      `<table class="display dcenter"><tr><td>x=<td>${fraction('a+1', 2)}<td>+<td>${fraction(1, fraction('b', 'c'))}</table>`,
      'x= (a+1)/2 + 1/(b/c)',
    ],
  ]);
});

describe('formulas', () => {
  const mathml = '<math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1 &lt; y</annotation></semantics></math>';
  writes([
    [
      'KaTeX',
      `<p>a <span class=katex><span class=katex-mathml>${mathml}</span><span class=katex-html aria-hidden=true>x1</span></span>.`,
      'a $x_1 < y$.',
    ],
    ['both epsilons', '<p><math><mi>ε</mi><mo>+</mo><mi>ϵ</mi><mi>Δε</mi></math>', tex`$\varepsilon + \epsilon Δε$`],
    ['MathML', '<p><math display=block><mfrac><mn>3</mn><mi>&pi;</mi></mfrac></math>', tex`$$\frac{3}{\pi}$$`],
    ['MathML with a prefix', '<p><m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>', '$x^{2}$'],
    ['MathJax 2', '<p>a <span class=MathJax_Preview>x</span><span class=MathJax>x2</span><script type="math/tex">x^2</script>', 'a $x^2$'],
    ['MathJax 3', `<p><mjx-container><svg></svg><mjx-assistive-mml>${mathml}</mjx-assistive-mml></mjx-container> a`, '$x_1 < y$ a'],
    [
      'a wiki formula',
      tex`<p><span class=mwe-math-element><span style="display: none"><math alttext="{\displaystyle a_i}"></math></span><img src=/f alt=f></span>`,
      '$a_i$',
    ],
    ['a picture of one', tex`<p><img class=formulaInl src=/f.png alt="$ \pi_1 $">`, tex`$\pi_1$`],
    ['marked TeX', '<div class=math>\\[a_{i} % note\n * b\\]</div>', '$$a_{i} * b$$'],
    ['TeX in the text', tex`<p>If \(a_{1}\) then \[\sum_i b\] holds`, 'If $a_{1}$ then\n\n$$\\sum_i b$$\n\nholds'],
    ['dollars, where a script sets them', '<script src=/mathjax.js></script><p>$a_1$ costs $5 or $10', '$a_1$ costs $5 or $10'],
    ['brackets that are no TeX', tex`<p>Match \(a\) or $x_$`, tex`Match \\(a\\) or $x\_$`],
  ]);
});

describe('tables', () => {
  writes([
    ['tables', '<table><tr><th>a<th>b<tr><td>c|d<td><p>e<p>f</table>', '| a | b |\n| --- | --- |\n| c\\|d | e f |'],
    [
      'spans',
      '<table><tr><td rowspan=2>a<td>b<tr><td>c<tr><td colspan=2>d</table>',
      '|  |  |\n| --- | --- |\n| a | b |\n| a | c |\n| d |  |',
    ],
    [
      'a last cell that spans rows, and a long one',
      `<table><tr><th>a<th>b<th>c<tr><td>d<td rowspan=2>${'e'.repeat(201)}<td rowspan=2>f<tr><td>g</table>`,
      `| a | b | c |\n| --- | --- | --- |\n| d | ${'e'.repeat(201)} | f |\n| g | 〃 | f |`,
    ],
    [
      'a span that ends with its section',
      '<table><thead><tr><th rowspan=2>a<th>b<tbody><tr><td>c<td>d</table>',
      '| a | b |\n| --- | --- |\n| c | d |',
    ],
    [
      'spans in rows too large for a line',
      '<table><tr><th>a<th>b<tr><td rowspan=2>c<td><pre>d\ne</pre><tr><td>f</table>',
      '- **a:** c\n\n  **b:**\n\n  ```\n  d\n  e\n  ```\n- **a:** c\n\n  **b:** f',
    ],
    [
      'a span to the end, beside a tick',
      '<table><tr><th>a<th>b<tr><td rowspan=0>c<td>d<tr><td><input type=checkbox></table>',
      '| a | b |\n| --- | --- |\n| c | d |\n| c | ☐ |',
    ],
    ['one column', '<table><tr><td>a<tr><td>b</table>', '|  |\n| --- |\n| a |\n| b |'],
    [
      'rows too large for a line',
      '<table><tr><th>min<th>max<th>b<tr><td><td>5<td><pre>d\ne</pre></table>',
      '- **max:** 5\n\n  **b:**\n\n  ```\n  d\n  e\n  ```',
    ],
    [
      'ticks and icons',
      '<table><tr><th>a<th>b<th>c<th>d<tr><td><input type=checkbox checked><td><i aria-label=no></i><td><svg><title>Yes</title></svg><td><b class=sr-only>Paid</b></table>',
      '| a | b | c | d |\n| --- | --- | --- | --- |\n| ☑ | no | Yes | Paid |',
    ],
    [
      'a table of roles',
      '<div role=table><div role=row><span role=columnheader>a</span><span role=columnheader>b</span></div><div role=row><div role=cell>c</div><div role=cell>d</div></div></div>',
      '| a | b |\n| --- | --- |\n| c | d |',
    ],
    [
      "a style sheet's grid",
      '<div class=summary-table><div class=table-header>a</div><div class=table-header>b</div><div>c</div><div>d</div></div>',
      '| a | b |\n| --- | --- |\n| c | d |',
    ],
    ['a table for layout', '<table><tr><td><h1>a</h1><td><p>b</table>', '# a\n\nb'],
    ['what stands between rows', '<table><caption>a</caption>b<tr><th>c<th>d</table>', 'a\n\nb\n\n| c | d |\n| --- | --- |'],
  ]);
});

describe('notes and tabs', () => {
  writes([
    ['the kind that an alert states', '<p class=tip><b>Warning:</b> Hot.', '> [!WARNING]\n> **Warning:** Hot.'],
    ['no milder kind than its class', '<div class="admonition danger"><p>Note: hot.</div>', '> [!CAUTION]\n> Note: hot.'],
    [
      'a note in a row of a table',
      '<p>a <a href=#FTN.A>[1]</a></p><table class=FOOTNOTES><tr><td><a name=FTN.A href=#A>[1]</a><td><p>The note.</table>',
      'a [^1]\n\n[^1]: The note.',
    ],
    [
      "a note's own numbers and words",
      '<p>a<a href=#fn2>2</a> b<a href=#fn2>[2:1]</a></p><p id=fn2>m<sup>2</sup> at the <a href=/b>back</a> door',
      'a[^2] b[^2]\n\n[^2]: m² at the [back](https://a.test/b) door',
    ],
    ['a note inside its reference', '<p>a<sup class=fn>27<span class=fn-text>The note.</span></sup> b', 'a[^27] b\n\n[^27]: The note.'],
    ['a warning', '<div class="admonition warning"><p class=admonition-title>Warning<p>a<p>b</div>', '> [!WARNING]\n> a\n>\n> b'],
    ['a note with its own title', '<div class="tip"><h3 class=title>Faster</h3><p>a</div>', '> [!TIP]\n> **Faster**\n>\n> a'],
    [
      'a note in a table',
      '<div class="admonitionblock note"><table><tr><td class=icon><div class=title>Note</div><td>a b c</table></div>',
      '> [!NOTE]\n> a b c',
    ],
    ['what is only called info', '<div class=info>a</div>', 'a'],
    [
      'footnotes in a list',
      '<p>a<sup><a href="#fn1" id=r>1</a></sup>(b)<ol class=footnotes><li id=fn1><p>The note. <a href="#r">↩</a></ol>',
      'a[^1]\\(b)\n\n[^1]: The note.',
    ],
    [
      'footnotes with labels',
      '<p>a <a href="#id3">[2]</a><aside class=footnote id=id3><span class=label>[<a href="#r">2</a>]</span><p>One two.<p>Three.</aside>',
      'a [^2]\n\n[^2]: One two.\n\n    Three.',
    ],
    [
      'tabs',
      '<div><ul role=tablist><li role=tab>Debian<li role=tab>Windows</ul><div><div role=tabpanel>a</div><div role=tabpanel hidden>b</div></div></div>',
      '**Debian**\n\na\n\n**Windows**\n\nb',
    ],
    [
      'tabs of radio buttons',
      '<div><div class=tabbed-labels><label>C</label><label>Go</label></div><div><div class=tabbed-block>a</div><div class=tabbed-block>b</div></div></div>',
      '**C**\n\na\n\n**Go**\n\nb',
    ],
  ]);
});

describe('links to sections', () => {
  const PAGE = `<p id=top><a href="#s2">a</a> <a href="${URL}#deep">b</a> <a href="#nowhere">c</a>
    <section id=s1><h2>Set <code>up()</code></h2><p id=deep>d</section><a name=s2></a><h2>Set up</h2><h2 id="café">Café</h2>`;

  it('lead to the slug of the heading, within a page', () => {
    expect(markdown(PAGE).split('\n')[0]).toBe(`[a](#set-up-1) [b](#set-up) [c](${URL}#nowhere)`);
  });

  it('are left open in a draft, which names the section of each id', () => {
    const { draft, sections } = whole(`${PAGE}<a href="x#y"><img src="p.png"></a>`).markdownDraft();
    expect(Object.fromEntries(sections)).toEqual({ top: '', s1: 'set-up', deep: 'set-up', s2: 'set-up-1', café: 'café' });
    expect(completeDraft(draft, (url) => `${url.split('/').at(-1)} 2.md`)).toContain(`[![](${URL}p.png)](x#y%202.md)`);
  });
});

describe('a response in Markdown', () => {
  const read = (source) => new PageView({ url: URL, headers: { 'content-type': 'text/markdown' }, body: Buffer.from(source) }).markdown();

  it('stays what it is', () => {
    const source = [
      '# Set up',
      tex`See [this](#set-up), $a_1 * \{b_2\}$ and a note[^1].`,
      '> [!TIP]\n> Be quick.',
      '- [x] done\n- [ ] open',
      fence('sh', 'echo $a$ [^1]'),
      '| a | b |\n| --- | --- |\n| 1 | 2 |',
      '[^1]: The note.',
    ].join('\n\n');
    expect(read(`---\ntitle: x\n---\n${source}`)).toBe(source);
  });

  it('loses its scripts and raw HTML', () => {
    expect(read('<script>alert(1)</script>\n\n<b onclick=x>a</b> <a href="javascript:1">b</a> [c](d)')).toBe(`**a** b [c](${URL}d)`);
  });
});

describe('hostile text', () => {
  const reader = new MarkdownIt({ html: true });
  reader.validateLink = () => true;
  const asHtml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const shownIn = (html) => parseMarkup(html).textOf(0);
  const SIGNS = ['<xss>', '[a](javascript:1)', '[a]: b', '&lt;', '```', '~~~', '---', '1.', '    ', '\n', 'a', ...'\\`*_[]()!#>|=-+~ <&:^'];
  const text = fc.array(fc.constantFrom(...SIGNS), { minLength: 1, maxLength: 6 }).map((signs) => signs.join(''));

  it('reads back as the same text', () => {
    fc.assert(
      fc.property(text, fc.constantFrom('p', 'h2', 'li', 'pre', 'code', 'blockquote'), (written, tag) => {
        const html = `<${tag}>${asHtml(written)}</${tag}>`;
        expect(shownIn(reader.render(markdown(html)))).toBe(shownIn(html));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('leaves no marker of emphasis in the text, whatever stands beside it', () => {
    const piece = fc.constantFrom(
      ...'<b> </b> <i> </i> <s> </s> <code> </code> a 港 ： 「 ( . ! " _'.split(' '),
      ' ',
      '<a href=/x>',
      '</a>',
    );
    fc.assert(
      fc.property(fc.array(piece, { minLength: 3, maxLength: 12, size: 'max' }), (pieces) => {
        const html = `<p>${pieces.join('')}`;
        expect(shownIn(reader.render(markdown(html))).replaceAll(' ', '')).toBe(shownIn(html).replaceAll(' ', ''));
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  it('never becomes an element or a script link, among any markup', () => {
    const tags = fc.constantFrom(
      ...'<code> </code> <b> </b> <i> </i> <s> <br> <p> <pre> </pre> <h2> <ul><li> <li> <blockquote> </a> <th> <tr><td> </table> <sup>'.split(
        ' ',
      ),
      ...[
        '<a href="/x">',
        '<a href=" java\tscript:1">',
        '<img src="javascript:1">',
        '<img src="/p" alt="]<xss>`">',
        '<table><tr><th>a<th>',
      ],
      ...['<span class="math inline">', '</span>', '<div class=note>', '<a href=#fn1>1</a>', '<p id=fn1>', 'javascript:1', 'xss>'],
      ...['<ul><li><input type=checkbox>', '<dl><dt class=sig>'],
    );
    fc.assert(
      fc.property(fc.array(fc.oneof(tags, text.map(asHtml)), { minLength: 4, maxLength: 16, size: 'max' }), (pieces) => {
        const shown = parseMarkup(reader.render(markdown(pieces.join(''))));
        const address = (element) => shown.attribute(element, 'href') ?? shown.attribute(element, 'src') ?? 'https:';
        expect(shown.find(0, (element) => shown.nameOf(element) === 'xss' || !/^(https:|#)/.test(address(element)))).toBe(-1);
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  it('loses control characters', () => {
    expect(markdown('<p>a\x1b[2Jb\u202e\0\x01</p><pre>c&#13;d\x07</pre>')).toBe('a\\[2Jb\n\n```\nc\nd\n```');
  });
});

describe('what stands beside code', () => {
  writes([
    [
      'the name of a file above numbered lines',
      '<table><tr><th colspan=2>a.py<tr><td class=linenos><pre>5\n6</pre><td class=code><pre>a\n  b</pre></table>',
      `a.py\n\n${fence('', 'a', '  b')}`,
    ],
    ['no numbers that start after 1', '<pre>a\nb</pre><div class=line-numbers aria-hidden=true>5<br>6</div>', fence('', 'a', 'b')],
    ['no numbers with a colon', '<pre><span class=linenr> 9: </span>a\n<span class=linenr>10: </span>  b</pre>', fence('', 'a', '  b')],
    ['a callout after its line', '<pre>a\n<a class=code-annotation-anchor>1</a>b\nc</pre>', fence('', 'a', 'b (1)', 'c')],
    ['the language of a diagram', '<pre class=mermaid>a --> b</pre>', fence('mermaid', 'a --> b')],
    [
      'a listing of numbered boxes, without its download',
      `<div class="ltx_lstlisting ltx_lst_language_C"><div><a download href="data:,a">⬇</a></div>${['a', '', '<span>  </span>b']
        .map((line, i) => `\n<div>\n<span class=ltx_tag_listingline>${i + 1}</span>${line}\n</div>`)
        .join('')}</div>`,
      fence('c', 'a', '', '  b'),
    ],
  ]);
});

describe('the markers of items', () => {
  writes([
    ['letters that a class asks for', '<ol class="loweralpha simple"><li>x<li>y</ol>', '- a. x\n- b. y'],
    ['numerals that a style asks for', '<ol start=4 style="list-style-type:upper-roman"><li>x</ol>', '- IV. x'],
    [
      'markers that are written out, once',
      '<ol>\n<li style="list-style-type:none">\n<span>7.</span> <p>x<ol><li style="list-style:none"><span>(b)</span><p>y</ol></ol>',
      '7. x\n   - b. y',
    ],
    ['a bullet that is written out, once', '<ul><li style="list-style:none"><span>•</span><p>x</ul>', '- x'],
    ['no number for a list that only indents another', '<ol><ol><li>x<li>y</ol><li>z</ol>', '1. x\n2. y\n\n1. z'],
  ]);
});

describe('the forms of footnotes', () => {
  writes([
    ['no stop after the number', '<p>a<a href="#_footnote_1">1</a><div id=_footnote_1><a href="#r">1</a>. b c</div>', 'a[^1]\n\n[^1]: b c'],
    [
      'a note whose id has a dot',
      '<p>a<sup><a href="#fn.1">1</a></sup><div><sup><a id=fn.1 href="#r">1</a></sup><p>b c</div>',
      'a[^1]\n\n[^1]: b c',
    ],
    [
      'every paragraph of a word processor’s note',
      '<p>a<a href="#sdfootnote1sym"><sup>1</sup></a><div id=sdfootnote1><p><a name=sdfootnote1sym href="#r">1</a>b c<p>d</div>',
      'a[^1]\n\n[^1]: b c\n\n    d',
    ],
    [
      'a note that stands in its sentence',
      '<p>10<span class=footnote><sup>2</sup><span><sup>2</sup><span>2</span>b <i>2</i> c</span></span> m',
      '10[^2] m\n\n[^2]: b *2* c',
    ],
  ]);
});

describe('what only a class says', () => {
  writes([
    ['words that LaTeXML strikes', '<p>It is <span class="ltx_text ltx_ulem_sout">not</span> so', 'It is ~~not~~ so'],
    ['struck words', '<p><span class="text-sm line-through">$9</span> $7<p class=line-through>a</p>b', '~~$9~~ $7\n\n~~a~~\n\nb'],
    ['no words for screen readers in a title', '<h2><span class=screen-reader-only>Tip</span>Rest</h2>', '## Rest'],
    [
      'a quotation that is a warning',
      '<blockquote class="blockquote-tag blockquote-tag-warning"><p class=blockquote-tag-title>Warning<p>a b c</blockquote>',
      '> [!WARNING]\n> a b c',
    ],
  ]);
});

describe('icons', () => {
  writes([
    [
      'by the text that they draw',
      '<table><tr><th>a<th>b<tr><td>c<td><svg><text x=1>+</text></svg></table>',
      '| a | b |\n| --- | --- |\n| c | + |',
    ],
    [
      'as the boxes of tasks',
      '<ul><li><p><i class="fa fa-check-square-o"></i> a<li><i class="fa fa-square-o"></i> b<li><i class="fa fa-check"></i> c</ul>',
      '- [x] a\n- [ ] b\n- c',
    ],
    [
      'as the values of cells',
      '<table><tr><th>a<th>b<th>c<tr><td><i class="bi bi-check-lg"></i><td><svg class="lucide lucide-x"></svg><td><svg></svg></table>',
      '| a | b | c |\n| --- | --- | --- |\n| ✓ | ✗ | \\[icon\\] |',
    ],
  ]);
});

describe('embedded pictures', () => {
  writes([
    ['their words without their bytes', `a <img alt="A web" src="data:image/png;base64,${'A'.repeat(1000)}">`, 'a ![A web]()'],
    ['nothing for a placeholder', 'a <img alt="A web" src="data:image/gif;base64,AAAA">', 'a'],
  ]);
});

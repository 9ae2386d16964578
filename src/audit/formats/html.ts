// One file to send to someone. It has no script and loads nothing, and its policy forbids both.
import { formatCount } from '../../base/units.ts';
import { asMarkup } from './markup.ts';
import { type Entry, failuresOf, type Place, type Section, type Summary } from './sections.ts';

/** A longer list starts folded. */
const PLACES_IN_SIGHT = 5;
const ENTRIES_IN_SIGHT = 10;

const STYLE = `
:root { color-scheme: light dark; --faint: #5c6470; --line: #dde1e6; --error: #b3261e; --warning: #8a5a00; --good: #1c6e3d; --link: #0b57b0 }
@media (prefers-color-scheme: dark) {
  :root { --faint: #a3abb6; --line: #363b43; --error: #ff8f87; --warning: #e6b450; --good: #6fcf97; --link: #8ab8ff }
}
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2.5rem auto; padding: 0 1.25rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin: 0 } h2 { display: inline; font-size: 1.15rem } p { margin: .3rem 0 }
a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
code { font: .88em ui-monospace, monospace }
nav { display: grid; grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr)); gap: .6rem; margin: 1.4rem 0 .8rem }
nav a { border: 1px solid var(--line); border-radius: 8px; padding: .55rem .8rem; color: inherit }
nav b { display: block; font-size: 1.5rem }
summary { cursor: pointer } body > details { margin-top: 2rem }
article { border-top: 1px solid var(--line); padding: .55rem 0 } article > b { margin-right: .5rem }
table { width: 100%; table-layout: fixed; border-collapse: collapse; font-size: .92rem }
td { padding: .1rem .8rem .1rem 0; vertical-align: top } td:first-child { padding-left: 1.2rem; width: 45% }
.faint { color: var(--faint) } .error { color: var(--error) } .warning { color: var(--warning) } .good { color: var(--good) }`;

const toneOf = ({ fails }: Section): string => (fails ? 'error' : 'warning');
const idOf = ({ type, problem }: Section): string => problem ?? type;

function linked(text: string): string {
  const isWebUrl = /^https?:\/\/\S+$/.test(text) && URL.canParse(text);
  return isWebUrl ? `<a href="${asMarkup(text)}" rel="noreferrer">${asMarkup(text)}</a>` : `<bdi>${asMarkup(text)}</bdi>`;
}

function placeRow({ relation }: Section, { url, href, text }: Place): string {
  const place = `<span class="faint">${relation}</span> ${linked(url)}`;
  if (href === undefined) return `<tr><td>${place}`;
  return `<tr><td>${place}<td><code>${asMarkup(href)}</code><td>${text ? `<q><bdi>${asMarkup(text)}</bdi></q>` : ''}`;
}

function entryHtml(section: Section, { subject, cause, note, places }: Entry): string {
  const table = (some: Place[]): string => `<table>${some.map((place) => placeRow(section, place)).join('\n')}</table>`;
  const [first, rest] = [places.slice(0, PLACES_IN_SIGHT), places.slice(PLACES_IN_SIGHT)];
  const parts = [
    cause && `<b class="${toneOf(section)}">${asMarkup(cause)}</b>`,
    linked(subject),
    note && ` <span class="faint">${asMarkup(note)}</span>`,
    first.length > 0 && table(first),
    rest.length > 0 && `<details><summary class="faint">and ${formatCount(rest.length)} more</summary>${table(rest)}</details>`,
  ];
  return `<article>${parts.filter(Boolean).join('')}</article>\n`;
}

function verdictOf(summary: Summary): string {
  const errors = failuresOf(summary).reduce((sum, { entries }) => sum + entries.length, 0);
  if (summary.shortfall) return `<b class="error">${asMarkup(summary.shortfall)}</b>`;
  return errors > 0 ? `<b class="error">${formatCount(errors)} to fix.</b>` : '<b class="good">Passed.</b>';
}

/** `site` names what was crawled. */
export async function* toHtml(summary: Summary, site: string): AsyncGenerator<string> {
  const found = summary.sections.filter(({ entries }) => entries.length > 0).sort((a, b) => Number(b.fails) - Number(a.fails));
  const clean = summary.sections.filter(({ entries }) => entries.length === 0).map(({ title }) => title);
  const title = `Audit of ${asMarkup(site)}`;
  const tile = (section: Section): string =>
    `<a href="#${idOf(section)}"><b class="${toneOf(section)}">${formatCount(section.entries.length)}</b>${section.title}</a>`;
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<h1>${title}</h1>
<p>${verdictOf(summary)} ${summary.coverage}</p>
<p class="faint">Made by Dragline on ${new Date().toISOString().slice(0, 16).replace('T', ' at ')} UTC.</p>
<nav>${found.map(tile).join('\n')}</nav>
${clean.length > 0 ? `<p class="faint"><b class="good">None found:</b> ${clean.join(' · ')}</p>` : ''}\n`;
  for (const section of found) {
    const { title, advice, entries, fails } = section;
    const heading = `<h2>${title} <span class="${toneOf(section)}">${formatCount(entries.length)}</span></h2>`;
    const isOpen = fails || entries.length <= ENTRIES_IN_SIGHT;
    yield `<details id="${idOf(section)}"${isOpen ? ' open' : ''}><summary>${heading}</summary><p class="faint">${asMarkup(advice)}</p>\n`;
    for (const entry of entries) yield entryHtml(section, entry);
    yield '</details>\n';
  }
}

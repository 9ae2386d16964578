import { expect, test } from 'vitest';
import { answersOn } from '../../bench/businesses/score.ts';
import { evidenceOn, findBusiness } from '../../src/extract/business/index.ts';
import { parseMarkup } from '../../src/extract/flat/parse.ts';

const business = (html, language = 'en') => findBusiness(parseMarkup(`<html lang="${language}">${html}`), 'https://cafe.test/');
const script = (json) => `<script type="application/ld+json">${JSON.stringify(json)}</script>`;
const table = (...rows) => `<table>${rows.map((row) => `<tr><td>${row.split('|').join('<td>')}`).join('')}</table>`;

/** Monday to Sunday, with `-` for closed, `?` for unknown and `"` for the same as the day before. */
function week(hours) {
  const days = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'].map(
    (day) => hours?.[day]?.map(({ opens, closes }) => `${opens}-${closes}`).join(',') ?? '?',
  );
  return days.map((text, i) => (text === days[i - 1] && text !== '?' ? '"' : text || '-')).join(' ');
}

test.each([
  ['en', table('Monday - Friday|9am – 5:30pm', 'Saturday|10–2', 'Sunday|Closed'), '09:00-17:30 " " " " 10:00-14:00 -'],
  ['en', table('Day|Opens|Closes', 'Mon-Thu|11:00|22:00', 'Fri &amp; Sat|11:00|01:00'), '11:00-22:00 " " " 11:00-01:00 " ?'],
  ['en', table('Mon|Tue|Wed|Thu', '9-5|closed|9-1|8-12'), '09:00-17:00 - 09:00-13:00 08:00-12:00 ? ? ?'],
  ['en', table('Mon-Fri|08:00-12:00|13:00-17:00', 'Sat|08:00-12:00|closed'), '08:00-12:00,13:00-17:00 " " " " 08:00-12:00 ?'],
  [
    'de',
    table('Mo|Di|Mi|Do', '8-12|8-12|8-13|8-12', '15-18|–|–|15-19'),
    '08:00-12:00,15:00-18:00 08:00-12:00 08:00-13:00 08:00-12:00,15:00-19:00 ? ? ?',
  ],
  [
    'de',
    '<p>Mo–Fr 8–12 und 14–18 Uhr<br>Mittwoch Nachmittag geschlossen',
    '08:00-12:00,14:00-18:00 " 08:00-12:00 08:00-12:00,14:00-18:00 " ? ?',
  ],
  ['en', '<p>Mon-Sat 9am-5pm<br>Closed Wednesday afternoons', '09:00-17:00 " ? 09:00-17:00 " " ?'],
  ['en', '<p>Mon-Sat 9am-5pm<br>Closed Thursday 25 December', '09:00-17:00 " " " " " ?'],
  ['en', '<p>Mon-Fri 9:00-17:30<br>Sat 9:00-12:00<br>Closed for lunch 12:30-13:30', '09:00-12:30,13:30-17:30 " " " " 09:00-12:00 ?'],
  ['en', '<p>Mon-Sat 11am - 12 midnight', '11:00-24:00 " " " " " ?'],
  ['en', '<p>M-Th 9am-5pm<br>F 9am-3pm<br>Sat-Sun closed', '09:00-17:00 " " " 09:00-15:00 - "'],
  ['en', '<p>Open daily April 1 to October 31, 9am-5pm', '09:00-17:00 " " " " " "'],
  ['en', '<h2>Hours</h2><p>Sat 10am-2pm<br>Sun 11am-3pm<p>120 W Main St<p>Happy hour 4-6pm', '? ? ? ? ? 10:00-14:00 11:00-15:00'],
  ['en', '<p>Mon-Fri 9am-5pm<br>Closed Saturday afternoon and Sunday', '09:00-17:00 " " " " ? -'],
  ['es-MX', '<p>Lunes a viernes 5:30 a 11:00', '05:30-11:00 " " " " ? ?'],
  ['de', '<p>Mo-Fr 8-12 Uhr<br>Mittwoch und Freitag nachmittags geschlossen', '08:00-12:00 " " " " ? ?'],
  ['pl', '<p>pn.-pt. 8:00-16:00', '08:00-16:00 " " " " ? ?'],
  ['es-MX', '<p>Lunes a viernes de 9:00 a 6:00<br>Sábado 9:00 a. m. - 2:00 p. m.', '09:00-18:00 " " " " 09:00-14:00 ?'],
  ['en', table('Mon-Thu|9-5', 'Fri|By appointment', 'Sat|10-4'), '09:00-17:00 " " " ? 10:00-16:00 ?'],
  ['en', '<p>We are open Tues. through Sat., 5-10 p.m., closed on Sundays and Mondays.', '- 17:00-22:00 " " " " -'],
  ['en', '<p>9am to 5pm, Monday to Friday<br>noon to midnight on weekends', '09:00-17:00 " " " " 12:00-24:00 "'],
  ['en', '<p>Open 24/7', '00:00-24:00 " " " " " "'],
  ['en', '<p>Lunch: Mon-Fri 12:00-14:30<p>Dinner: Mon-Fri 18:00-22:00', '12:00-14:30,18:00-22:00 " " " " ? ?'],
  [
    'en',
    '<ul><li><span>Sun–Thu</span><span>7 AM–3 PM</span><li><span>Fri</span><span>Closed</span></ul>',
    '07:00-15:00 " " " - ? 07:00-15:00',
  ],
  [
    'de',
    '<dl><dt>Mo, Di, Do<dd>8.30 – 12 Uhr und 14 – 18 Uhr<dt>Mi<dd>Ruhetag</dl>',
    '08:30-12:00,14:00-18:00 " - 08:30-12:00,14:00-18:00 ? ? ?',
  ],
  ['', '<p>Montag bis Freitag von 9 bis 18 Uhr, samstags 9-13 Uhr', '09:00-18:00 " " " " 09:00-13:00 ?'],
  ['fr', '<p>Du mardi au samedi de 9h à 12h30 et de 14h à 19h<p>Fermé le dimanche', '? 09:00-12:30,14:00-19:00 " " " " -'],
  ['es', '<p>Lunes a viernes: de 10:00 a 20:00 h<p>Sábados y domingos: cerrado', '10:00-20:00 " " " " - "'],
  ['it', '<p>Dal lunedì al venerdì dalle 9:00 alle 18:00', '09:00-18:00 " " " " ? ?'],
  ['pt', '<p>Segunda a sexta-feira, das 9h às 18h', '09:00-18:00 " " " " ? ?'],
  ['nl', '<p>ma t/m vr 09.00 - 17.30 uur<p>zo gesloten', '09:00-17:30 " " " " ? -'],
  ['pl', '<p>od poniedziałku do piątku od 8:00 do 16:00', '08:00-16:00 " " " " ? ?'],
  ['ru', '<p>Пн–Пт: с 9:00 до 18:00<p>Сб, Вс: выходной', '09:00-18:00 " " " " - "'],
  ['ja', '<p>営業時間 月～金 10時～19時30分<p>定休日：日曜', '10:00-19:30 " " " " ? -'],
  ['zh', '<p>周一至周五 9:00-18:00', '09:00-18:00 " " " " ? ?'],
  ['zh', '<p>周一至周五 上午9:00-12:00 下午2:00-6:00', '09:00-12:00,14:00-18:00 " " " " ? ?'],
  ['ko', '<p>월~금 오전 11시 ~ 오후 9시', '11:00-21:00 " " " " ? ?'],
  ['ja', table('営業時間|月〜金 11:00〜22:00', '定休日|水曜日'), '11:00-22:00 " - 11:00-22:00 " ? ?'],
  ['ja', '<p>月〜金 9:00〜18:00<p>土・祝日 9:00〜12:00', '09:00-18:00 " " " " 09:00-12:00 ?'],
  ['en', '<p>Open every day except Tuesday, 9am - 5pm<p>Shop 3/45 Smith Street, Fitzroy VIC 3065', '09:00-17:00 ? 09:00-17:00 " " " "'],
  ['en', '<p>Open daily 10am - 6pm (except Mondays and Tuesdays)', '? ? 10:00-18:00 " " " "'],
  ['en', '<p>Mon-Fri 9-5, except Wednesday 9-1', '09:00-17:00 " 09:00-13:00 09:00-17:00 " ? ?'],
  ['fr', '<p>Tous les jours sauf le lundi de 12h à 22h', '? 12:00-22:00 " " " " "'],
  ['en', '<p>Mon - Fri: 9am - 5pm (closed for lunch 1pm - 2pm)', '09:00-13:00,14:00-17:00 " " " " ? ?'],
  ['de', '<p>Mo - Fr 8 - 18 Uhr<br>Mittagspause 12 - 14 Uhr<br>Sa 8 - 12 Uhr', '08:00-12:00,14:00-18:00 " " " " 08:00-12:00 ?'],
  ['de', '<p>Mo - Fr 8 - 12 Uhr, Pause 12 - 13 Uhr, 13 - 18 Uhr', '08:00-12:00,13:00-18:00 " " " " ? ?'],
  ['de', '<p>Mo - Fr 8 - 12 Uhr, Pause, 13 - 18 Uhr', '08:00-12:00,13:00-18:00 " " " " ? ?'],
  ['de', '<p>Di - So 11 - 23 Uhr<br>Warme Küche 12 - 21 Uhr', '? 11:00-23:00 " " " " "'],
  ['en', '<p>Mon-Sat 9-5<br>Sun closed<br>Bank holidays 10-4', '09:00-17:00 " " " " " -'],
  ['en', '<p>Mon-Fri 9-5<br>Sundays and public holidays 10-4', '09:00-17:00 " " " " ? 10:00-16:00'],
  ['en', '<p>Mon-Fri 9-5<p>Closed Good Friday and Easter Monday', '09:00-17:00 " " " " ? ?'],
  ['en', table('Mon-Fri|9-5 (not holidays)', 'Sat|9-12|1-3'), '09:00-17:00 " " " " 09:00-12:00,13:00-15:00 ?'],
  ['en', '<p>Lunch: Tue-Fri 12-3pm<p>Dinner: Mon-Fri 6-10pm', '18:00-22:00 12:00-15:00,18:00-22:00 " " " ? ?'],
])('hours in %s: %s', (language, html, expected) => {
  expect(week(business(html, language)?.openingHours)).toBe(expected);
});

test('markup gives the name, address, phone and hours', () => {
  const found = business(
    script({
      '@graph': [
        { '@type': 'Organization', name: 'Holding', telephone: '1' },
        { '@type': 'PostalAddress', '@id': '#at', streetAddress: '1 High St', addressLocality: 'Bath', addressCountry: { name: 'UK' } },
        {
          '@type': 'Bakery',
          name: 'Bun &amp; Co',
          address: { '@id': '#at' },
          telephone: '+44 1225 000000',
          openingHoursSpecification: [
            { dayOfWeek: ['https://schema.org/Monday', 'Tuesday'], opens: '08:00:00', closes: '02:00:00' },
            { dayOfWeek: 'Sunday', opens: '00:00', closes: '00:00' },
            { dayOfWeek: 'Monday', opens: '10:00', closes: '11:00', validThrough: '2024-12-26' },
          ],
        },
      ],
    }),
  );
  expect(found).toMatchObject({ name: 'Bun & Co', address: '1 High St, Bath, UK', phone: '+44 1225 000000' });
  expect(week(found.openingHours)).toBe('08:00-02:00 " ? ? ? ? -');
});

test("microdata's short form of hours", () => {
  const html =
    '<p itemscope itemtype="http://schema.org/Store"><meta itemprop="openingHours" content="Tu,Th 16:00-20:00"><meta itemprop="openingHours" content="Sa-Su">';
  expect(week(business(html).openingHours)).toBe('? 16:00-20:00 ? 16:00-20:00 ? 00:00-24:00 "');
});

test('markup may give shifts in any order, and holidays with a day', () => {
  const openingHoursSpecification = [
    { dayOfWeek: ['Monday', 'Tuesday'], opens: '17:00', closes: '22:00' },
    { dayOfWeek: 'Saturday', opens: '17:00', closes: '23:00' },
    { dayOfWeek: 'Saturday', opens: '10:00', closes: '14:00' },
    { dayOfWeek: ['PublicHolidays', 'Sunday'], opens: '10:00', closes: '13:00' },
  ];
  const found = business(script({ '@type': 'Restaurant', openingHoursSpecification }));
  expect(week(found.openingHours)).toBe('17:00-22:00 " ? ? ? 10:00-14:00,17:00-23:00 10:00-13:00');
});

test('a plain contact page', () => {
  const html =
    '<title>Contact | Bun & Co</title><h1>Contact</h1><address>1 High St,<br>Bath BA1 1AA<br>Tel: (01225) 000 000<br>hi@cafe.test</address>';
  expect(business(html)).toEqual({ name: 'Bun & Co', address: '1 High St, Bath BA1 1AA', phone: '(01225) 000 000', openingHours: null });
});

test('an event and a publisher are no business', () => {
  expect(business(`${script({ '@type': 'Organization', name: 'Daily News' })}<p>The fair is on Saturday, 10am-4pm.`)).toBeNull();
});

test.each([
  ['Event', 'location'],
  ['JobPosting', 'jobLocation'],
])("the place of a %s is not the business's", (type, property) => {
  const place = { '@type': 'Place', name: 'Expo Center', telephone: '512-854-4900', address: '7311 Decker Ln, Austin, TX 78724' };
  expect(business(script({ '@type': type, [property]: place }))).toBeNull();
});

test('"24/7" in prose is not opening hours', () => {
  expect(business('<p>Our servers run 24/7, and we answer 24 hours a day, 7 days a week.')).toBeNull();
});

test('the pages that the rules were tuned on are all read right', () => {
  expect(answersOn('tuning').filter(({ verdict }) => verdict !== 'right')).toEqual([]);
});

test.each([
  [table('Phone|Fax', '020 7946 0011|020 7946 0022'), '020 7946 0011'],
  ['<p>Telefax:<br>Telefon:</p><p>089 2345679<br>089 2345670</p>', '089 2345670'],
  ['<p><i class="fa fa-fax"></i> +44 20 7946 0022<p><i class="fa fa-phone"></i> +44 20 7946 0011', '+44 20 7946 0011'],
  ['<p>Facsimile: +44 20 7946 0022<br>Main: +44 20 7946 0011', '+44 20 7946 0011'],
  ['<h3>Smith &amp; Company</h3><p>Phone:<br>(212) 736-3100', '(212) 736-3100'],
  ['<dl><dt>Fax<dd><dt>Phone<dd>01225 460 123</dl>', '01225 460 123'],
  ['<a href="tel:+18003569663">1-800-356-WOOD</a>', '+18003569663'],
  ['<p>Phone: 01632 960001</p><footer><a href="tel:02079460000">020 7946 0000</a></footer>', '01632 960001'],
  [
    '<p>The shop is on +44 1225 460503 all day.</p><footer>Pixel Co <a href="tel:02079460000">020 7946 0000</a></footer>',
    '+44 1225 460503',
  ],
  ['<html lang=en-GB><p>The shop is on 01225 460503 all day.</p><footer><a href="tel:02079460000">Pixel</a></footer>', '01225 460503'],
  ['<p>Bread, daily.</p><footer><a href="tel:02079460000">020 7946 0000</a></footer>', '020 7946 0000'],
  ['<p>Tel. 020 7946 0001 / 020 7946 0002', '020 7946 0001'],
  ['<header><b>(415) 555-0171</b></header>', '(415) 555-0171'],
  ['<p>Tel/Fax: 020 7946 0001', '020 7946 0001'],
  ['<p>Press: <a href="tel:02079460001">020 7946 0001</a><p>Shop: <a href="tel:02079460002">020 7946 0002</a>', '020 7946 0002'],
  ['<p>Site by Pixel</p><p>© Bun &amp; Co, <a href="tel:%2B442079460001">call</a>', '+442079460001'],
  ['<p>Tel 01632 960001 (9am-5pm)', '01632 960001'],
  ['<p>Tel 01632 960001 (3 lines)', '01632 960001'],
  ['<p>Tel 01632 960001 9:00-17:00', '01632 960001'],
  ['<p>Call 01632 960001 7 days a week', '01632 960001'],
  ['<p>0117 496 0999 (fax)<br>0117 496 0000 (office)', '0117 496 0000'],
  ['<p>503-555-0100 (phone)<br>503-555-0101 (fax)', '503-555-0100'],
  ['<p>Tel. 0117 496 0000 Fax 0117 496 0999', '0117 496 0000'],
  ['<p>Tel. 010.5531234', '010.5531234'],
  ['<p>Tel: 1-800-555-BUNS', undefined],
  ['<p>Nourani, M. (2016-02-01), p. 1234-5678', undefined],
])('the phone in %s', (html, phone) => {
  expect(business(html)?.phone).toBe(phone);
});

test.each([
  ['Phone 503-555-0100<br>4520 SW Coast Road, Newport, Oregon 97365', '4520 SW Coast Road, Newport, Oregon 97365'],
  ['Since 1985<br>12500 Biscayne Blvd, Miami, FL 33181', '12500 Biscayne Blvd, Miami, FL 33181'],
  ['#204 - 1750 West 4th Ave<br>Vancouver, BC V6J 1M1', '204 - 1750 West 4th Ave, Vancouver, BC V6J 1M1'],
  ['Via Roma 12/A - 20121 Milano (MI)', 'Via Roma 12/A, 20121 Milano (MI)'],
  ['Bakkerij Bol<br>Jan van Galenstraat 84<br>1056 CD Amsterdam', 'Jan van Galenstraat 84, 1056 CD Amsterdam'],
])('the address in %s', (html, address) => {
  expect(business(`<p>${html}`)?.address).toBe(address);
});

test('what a privacy policy names ranks below a plain contact page', () => {
  const on = (path, html) => evidenceOn(parseMarkup(html), `https://cafe.test${path}`);
  const own = on('/contact', '<p>5 Mill Lane, Bath, BA1 1AA<p>01225 460123');
  const regulator = on('/privacy-policy', '<address>1 Water Lane, Wilmslow, SK9 5AF<br>Helpline: 0303 123 1113</address>');
  for (const part of ['phone', 'address']) expect(regulator[part][0].score).toBeLessThan(own[part][0].score);
});

test('an article that tells of a place is no business', () => {
  expect(business(`<p>The fire began at 5 Mill Lane, Bath, BA1 1AA.<p>${'It burned for long. '.repeat(99)}`)).toBeNull();
});

test.each([
  [
    table('Mon|Tue|Wed|Thu', '8-12|8-12|8-13|8-12', '15-18|||15-19'),
    '08:00-12:00,15:00-18:00 08:00-12:00 08:00-13:00 08:00-12:00,15:00-19:00 ? ? ?',
  ],
  [table('Mon|Tue|Wed|Thu|Fri', '|9-17|9-17|&nbsp;|9-13'), '? 09:00-17:00 " ? 09:00-13:00 ? ?'],
  [table('|Mon|Tue|Wed', 'Morning|8-12||8-11', 'Afternoon||14-18|15-17'), '08:00-12:00 14:00-18:00 08:00-11:00,15:00-17:00 ? ? ? ?'],
  [table('Mon|Tue|Wed', '9am|9am|10am', 'to|to|to', '5pm|6pm|4pm'), '09:00-17:00 09:00-18:00 10:00-16:00 ? ? ? ?'],
  [table('|Mon|Tue|Wed', 'Open|8-18|8-18|–', 'Lunch break||12-13|'), '08:00-18:00 08:00-12:00,13:00-18:00 - ? ? ? ?'],
  [table('|Mon|Tue|Wed', 'Shop|9-17||9-17', 'Kitchen|12-14|12-14|'), '09:00-17:00 ? 09:00-17:00 ? ? ? ?'],
  [table('Mon|Tue|Wed', '8-12<br>14-18|by appointment|8-12'), '08:00-12:00,14:00-18:00 ? 08:00-12:00 ? ? ? ?'],
  [
    '<table><tr><th>Mon<th>Tue<th>Wed<tr><td rowspan=2>8-16<td colspan=2>8-12<tr><td><td>14-18</table>',
    '08:00-16:00 08:00-12:00 08:00-12:00,14:00-18:00 ? ? ? ?',
  ],
])('with the days across, each cell goes to the day above it: %s', (html, expected) => {
  expect(week(business(`<h2>Opening hours</h2>${html}`)?.openingHours)).toBe(expected);
});

test.each([
  ['en', table('M|T|W|T|F|S|S', '9-5|9-5||9-6|9-5|10-2|closed'), '09:00-17:00 " ? 09:00-18:00 09:00-17:00 10:00-14:00 -'],
  ['en', table('S|M|T|W|T|F|S', 'closed|9-5|9-5|9-5|9-6|9-5|10-2'), '09:00-17:00 " " 09:00-18:00 09:00-17:00 10:00-14:00 -'],
  ['en', table('M|Tu|W|Th|F|Sa|Su', '9-5|9-5|9-5|9-6|9-5|10-2|closed'), '09:00-17:00 " " 09:00-18:00 09:00-17:00 10:00-14:00 -'],
  ['fr', table('|L|M|M|J|V', 'Matin|8h-12h|8h-12h||8h-12h|8h-11h'), '08:00-12:00 " ? 08:00-12:00 08:00-11:00 ? ?'],
  ['en', table('S|M|L|XL|T', '8-10|10-12|12-14|14-16|16-18'), '? ? ? ? ? ? ?'],
])('initials are days where they are in the order of a week: %s %s', (language, html, expected) => {
  expect(week(business(`<h2>Opening hours</h2>${html}`, language)?.openingHours)).toBe(expected);
});

test('a week of classes is no opening hours', () => {
  expect(business(table('Mon|Tue|Wed|Thu|Fri', 'Yoga 9:00-10:00||Pilates 9:00-10:00|Spin 9:00-10:00|Step 18:00-19:00'))).toBeNull();
});

test.each([
  ['en', '<p>Mon: 9am-5pm<br>Tue: 9am-5pm<br>Wed: Closed 12-1pm<br>Thu: 9am-5pm', '09:00-17:00 " ? 09:00-17:00 ? ? ?'],
  ['en', '<p>Mon-Thu: 9am-5pm<br>Wed: closed 12-1pm', '09:00-17:00 " 09:00-12:00,13:00-17:00 09:00-17:00 ? ? ?'],
  ['en', '<p>Mon-Tue: 11am-10pm<br>Tue: closed 3-5pm', '11:00-22:00 11:00-15:00,17:00-22:00 ? ? ? ? ?'],
  ['de', '<p>Mo-Mi 8-18 Uhr<br>Di Mittagspause 12-14 Uhr', '08:00-18:00 08:00-12:00,14:00-18:00 08:00-18:00 ? ? ? ?'],
  ['en', table('Mon|Tue|Wed', '9am-5pm|9am-5pm|Closed 12-1pm'), '09:00-17:00 " ? ? ? ? ?'],
  ['fr', '<p>Lundi : fermé / 14h-19h<br>Mardi : 9h-12h / 14h-19h', '14:00-19:00 09:00-12:00,14:00-19:00 ? ? ? ? ?'],
  ['fr', '<p>Lundi : fermé / 14h-16h<br>Mardi : 9h-12h / 14h-16h', '14:00-16:00 09:00-12:00,14:00-16:00 ? ? ? ? ?'],
  ['fr', '<p>Lundi : fermé le matin, 14h-16h<br>Mardi : 9h-16h', '14:00-16:00 09:00-16:00 ? ? ? ? ?'],
  ['en', table('Mon|closed|12:00-14:00', 'Tue|8:00-10:00|12:00-14:00'), '12:00-14:00 08:00-10:00,12:00-14:00 ? ? ? ? ?'],
])('a break is no opening time, though its row has no other: %s %s', (language, html, expected) => {
  expect(week(business(`<h2>Opening hours</h2>${html}`, language)?.openingHours)).toBe(expected);
});

test.each([
  ['el', '<p>Δευτέρα έως Παρασκευή: 9:00 π.μ. - 5:30 μ.μ.', '09:00-17:30 " " " " ? ?'],
  ['bg', '<p>Понеделник - петък: 9:00 ч. – 17:30 ч.<br>Неделя: почивен ден', '09:00-17:30 " " " " ? -'],
  ['ru', '<p>Пн-Пт с 9:00 утра до 6:00 вечера', '09:00-18:00 " " " " ? ?'],
  ['uk', "<p>Понеділок - п'ятниця: 9:00-18:00", '09:00-18:00 " " " " ? ?'],
  ['sk', table('Po|8:00-16:00', 'Ut|8:00-16:00', 'St|8:00-17:00', 'Št|8:00-12:00'), '08:00-16:00 " 08:00-17:00 08:00-12:00 ? ? ?'],
  ['sr', '<p>Ponedeljak - petak: 9:00-17:00<br>Nedelja: 9:00-13:00', '09:00-17:00 " " " " ? 09:00-13:00'],
  ['es', '<p>Lunes a viernes de 9:00 de la mañana a 8:00 de la noche', '09:00-20:00 " " " " ? ?'],
  ['he', "<p>ימים א'-ה' 9:00-17:00<br>יום ו' 9:00-13:00<br>שבת סגור", '09:00-17:00 " " " 09:00-13:00 - 09:00-17:00'],
  ['he', '<p>ראשון עד חמישי: 18:00 - 08:30', '08:30-18:00 " " " ? ? 08:30-18:00'],
  ['ar', '<p>من السبت إلى الخميس: ٩:٠٠ صباحاً - ١٠:٠٠ مساءً<br>الجمعة: مغلق', '09:00-22:00 " " " - 09:00-22:00 "'],
  ['ar', '<p>الأحد - الخميس: 4:00 م - 11:00 م', '16:00-23:00 " " " ? ? 16:00-23:00'],
  ['fa', '<p>شنبه تا سه شنبه: ۹:۰۰ تا ۱۷:۳۰<br>جمعه تعطیل', '09:00-17:30 " ? ? - 09:00-17:30 "'],
  ['hi', '<p>सोमवार से शनिवार: 9:00 am - 5:30 pm', '09:00-17:30 " " " " " ?'],
  ['th', '<p>วันจันทร์ - ศุกร์ 09.00 - 18.00 น.<br>ปิดวันอาทิตย์', '09:00-18:00 " " " " ? -'],
  ['th', '<p>ทุกวัน เปิด 09.00 น. ปิด 18.00 น.', '09:00-18:00 " " " " " "'],
  ['vi', '<p>Thứ 2 - Thứ 6: 8h30 - 17h30<br>Thứ 7: 8h00 sáng - 1h00 chiều<br>Chủ nhật: nghỉ', '08:30-17:30 " " " " 08:00-13:00 -'],
  ['vi', '<p>T2 - T6: 8:00 - 17:00<br>T7, CN: 9:00 - 12:00', '08:00-17:00 " " " " 09:00-12:00 "'],
  ['vi', '<p>Thứ 2 - 6: 8:00 - 17:00', '08:00-17:00 " " " " ? ?'],
  ['en', '<h2>Hours</h2><p>Thu 2-6pm<br>Fri 3-7pm', '? ? ? 14:00-18:00 15:00-19:00 ? ?'],
  ['zh-TW', '<p>週一至五 上午9:00至下午5:30<br>週六 上午10:00至中午12:00<br>週日公休', '09:00-17:30 " " " " 10:00-12:00 -'],
  ['ko', '<p>월요일~금요일 AM 9:00 ~ PM 5:30', '09:00-17:30 " " " " ? ?'],
  ['ja', '<p>月～土 PM5:00～11:00', '17:00-23:00 " " " " " ?'],
  ['hu', '<h2>Nyitvatartás</h2><p>H-P: 9:00-17:00<br>Szo: 9:00-13:00', '09:00-17:00 " " " " 09:00-13:00 ?'],
])('hours in the words of %s: %s', (language, html, expected) => {
  expect(week(business(html, language)?.openingHours)).toBe(expected);
});

test('a week as any locale prints it reads back', () => {
  const locales = 'en de fr es pt it nl sv da fi is lt pl cs sk hr bg ro el tr ru uk he ar-EG fa hi bn th vi id ms ja zh zh-TW ko';
  for (const locale of locales.split(' ')) {
    const clock = new Intl.DateTimeFormat(locale, { hour: 'numeric', minute: '2-digit', timeZone: 'UTC' });
    const rows = [1, 2, 3, 4, 5, 6, 7].map((day) => {
      const [opens, closes] = [Date.UTC(2024, 0, day, 9, 30), Date.UTC(2024, 0, day, 12 + day)];
      return `${new Date(opens).toLocaleDateString(locale, { weekday: 'long', timeZone: 'UTC' })}|${clock.formatRange(opens, closes)}`;
    });
    const found = business(`<a href="tel:+441225000000">Call</a>${table(...rows)}`, locale);
    expect(week(found?.openingHours), `${locale} ${rows[0]}`).toBe(
      [13, 14, 15, 16, 17, 18, 19].map((hour) => `09:30-${hour}:00`).join(' '),
    );
  }
});

const grid = (...rows) => `<div>${rows.map((row) => `<div><div>${row.split('|').join('</div><div>')}</div></div>`).join('')}</div>`;

test.each([
  ['en', grid('Mon|Tue|Wed|Thu|Fri', '9-5|9-5||9-4|9-6'), '09:00-17:00 " ? 09:00-16:00 09:00-18:00 ? ?'],
  ['de', grid('Mo|Di|Mi', '8-12 Uhr<br>14-18 Uhr|8-13 Uhr|8-11 Uhr'), '08:00-12:00,14:00-18:00 08:00-13:00 08:00-11:00 ? ? ? ?'],
  ['de', grid('|Mo|Di|Mi', 'vormittags|8-12|8-12|8-13', 'nachmittags||14-18|'), '08:00-12:00 08:00-12:00,14:00-18:00 08:00-13:00 ? ? ? ?'],
  ['de', table('Mo-Fr<br><br>Sa|8-12<br>14-18<br>9-11<br>13-15'), '08:00-12:00,14:00-18:00 " " " " 09:00-11:00,13:00-15:00 ?'],
  ['en', table('Mon - Fri<br><br>Saturday|9am-12pm<br>2pm-6pm<br>10am-1pm'), '? ? ? ? ? ? ?'],
  ['en', '<p>Mon-Thu 11am - late<br>Fri-Sat 10am - 2am', '? ? ? ? 10:00-02:00 " ?'],
  ['en', '<p>Mon-Fri 9am-5pm (4pm on Fridays)', '09:00-17:00 " " " 09:00-16:00 ? ?'],
  ['en', '<p>Mon-Fri 9am-5pm<br>Late night Thursday till 8', '09:00-17:00 " " 09:00-20:00 09:00-17:00 ? ?'],
  ['en', '<p>Mon-Sat 11am-11pm<br>Fri and Sat until 2', '11:00-23:00 " " " 11:00-02:00 " ?'],
  ['en', '<p>Mon-Fri 9am-5pm<br>Closed Wednesday from 1pm', '09:00-17:00 " 09:00-13:00 09:00-17:00 " ? ?'],
  ['en', '<p>Daily 11am-11pm<br>Quiz Tuesdays from 8pm<br>Kitchen Sunday until 8pm', '11:00-23:00 " " " " " "'],
  [
    'de',
    '<p>Mo-Mi 8-12 und 14-18 Uhr<br>Mi bis 12 Uhr<br>Mo ab 9 Uhr',
    '09:00-12:00,14:00-18:00 08:00-12:00,14:00-18:00 08:00-12:00 ? ? ? ?',
  ],
  ['de', '<p>Mo-Fr 9-18 Uhr<br>jeden 1. Samstag im Monat 9-13 Uhr', '09:00-18:00 " " " " ? ?'],
  ['en', '<p>Mon-Fri 9am-5pm<br>Alternate Saturdays 9am-12pm<br>Closed first Monday of the month', '09:00-17:00 " " " " ? ?'],
  ['en', '<p>10am-5pm<br>Closed Mondays', '- 10:00-17:00 " " " " "'],
  ['ja', '<p>営業時間 10:00～19:00<br>定休日 水曜日', '10:00-19:00 " - 10:00-19:00 " " "'],
  ['ja', '<p>月～土 18:00～26:00<br>日 17:00～翌1:00', '18:00-02:00 " " " " " 17:00-01:00'],
  ['it', '<p>Lun-Ven 9,00-13,00 / 15,30-19,30', '09:00-13:00,15:30-19:30 " " " " ? ?'],
  ['it', '<p>dal lunedì al venerdì dalle 9 alle 13', '09:00-13:00 " " " " ? ?'],
  ['de', '<p>Mo-Fr 8-12,15-18', '08:00-12:00,15:00-18:00 " " " " ? ?'],
  ['pl', '<p>pon-pt 8<sup>00</sup>-16<sup>30</sup><br>sob 9⁰⁰-13³⁰', '08:00-16:30 " " " " 09:00-13:30 ?'],
  ['en', table('Mon|9-5', 'Tue|–', 'Wed|10-4', 'Thu|9-5'), '09:00-17:00 - 10:00-16:00 09:00-17:00 ? ? ?'],
  ['en', '<p>Mon: -<br>Tue: 9-5<br>Wed: 10-4', '? 09:00-17:00 10:00-16:00 ? ? ? ?'],
  ['de', '<p>Mo-So 9-23 Uhr<br>Täglich bis 12 Uhr Frühstück', '09:00-23:00 " " " " " "'],
  ['de', '<p>Mo-So 11-23 Uhr<h3>Warme Küche</h3>täglich bis 21:30 Uhr', '11:00-23:00 " " " " " "'],
  ['de', '<p>Mo-Fr 8-18 Uhr<br>Mittwoch ab 13 Uhr geschlossen', '08:00-18:00 " 08:00-13:00 08:00-18:00 " ? ?'],
  ['de', '<p>Mo-Fr ab 9:00 Uhr<br>bis 18:00 Uhr', '09:00-18:00 " " " " ? ?'],
  ['en', '<p>Mon-Sat 9am-5pm<br>Sun closed, Thu until 8pm', '09:00-17:00 " " 09:00-20:00 09:00-17:00 " -'],
  ['en', '<p>Mon-Sun 9am-5pm (10am Sundays)', '09:00-17:00 " " " " " 10:00-17:00'],
  ['en', '<p>Mon-Fri 9am-5pm<br>2nd and 4th Saturday 9am-12pm', '09:00-17:00 " " " " ? ?'],
  ['en', '<p>9am-5pm<br>Saturday by appointment<br>Sunday closed', '? ? ? ? ? ? ?'],
  ['en', '<p>Doors open 7pm-8pm. Road closed Saturday.', '? ? ? ? ? ? ?'],
  ['ja', '<p>営業時間 10:00～19:00<br>定休日 毎月第2火曜', '? ? ? ? ? ? ?'],
  ['fr', '<p>12h-14h et 19h-22h<br>Fermé le dimanche soir', '? ? ? ? ? ? ?'],
  ['id', '<p>Senin - Jumat Pagi 08.00 - 11.00 Sore 16.00 - 20.00', '08:00-11:00,16:00-20:00 " " " " ? ?'],
  ['vi', '<p>Thứ 2 - Thứ 6 từ 8h tới 17h', '08:00-17:00 " " " " ? ?'],
  ['es', '<p>Lunes a viernes de 9:00 a 12:00 de la mañana', '09:00-12:00 " " " " ? ?'],
  ['ru', '<p>Пт-Сб с 18:00 до 4 ночи', '? ? ? ? 18:00-04:00 " ?'],
  ['de', '<p>Mo-Fr: € 8,50 - 12,50<br>Sa-So: € 10,50 - 14,50', '? ? ? ? ? ? ?'],
  ['en', '<p>Mon-Sun 19:00-07:00<p><a href=/he>עברית</a>', '19:00-07:00 " " " " " "'],
  ['en', grid('Mon-Fri|Sat|Sun', '9am-5pm|9am-1pm|Closed', 'Map|Call|Book'), '09:00-17:00 " " " " 09:00-13:00 -'],
  [
    'en',
    '<div><p><b>Monday</b>, <b>Wednesday</b> and <b>Friday</b></p><p><span>9am-12pm</span><br><span>2pm-5pm</span></p></div>',
    '09:00-12:00,14:00-17:00 ? 09:00-12:00,14:00-17:00 ? 09:00-12:00,14:00-17:00 ? ?',
  ],
  ['en', '<p>Mon-Fri 9am-5pm<br>Wednesday until 11am closed for training', '09:00-17:00 " 11:00-17:00 09:00-17:00 " ? ?'],
  ['en', '<p>10am-5pm<br>Closed 2nd and 4th Monday', '? ? ? ? ? ? ?'],
  ['en', '<p>Mon-Fri (last entry 4pm) 9am-5pm', '09:00-17:00 " " " " ? ?'],
  ['ar', '<p>السبت - الخميس 9 ص - 10 م', '09:00-22:00 " " " ? 09:00-22:00 "'],
  ['en', '<p>Mon-Fri 0900-1700', '09:00-17:00 " " " " ? ?'],
  ['pt', '<p>2ª a 6ª: 9h às 18h', '09:00-18:00 " " " " ? ?'],
])('hours in grids, remarks and other notations, in %s: %s', (language, html, expected) => {
  expect(week(business(`<h2>Opening hours</h2>${html}`, language)?.openingHours)).toBe(expected);
});

test.each([
  ['Τηλέφωνο', 'Φαξ'],
  ['טלפון', 'פקס'],
  ['هاتف', 'فاكس'],
  ['تلفن', 'فکس'],
  ['โทรศัพท์', 'โทรสาร'],
  ['ＴＥＬ', 'ＦＡＸ'],
  ['Telepon', 'Faksimile'],
  ['Tālrunis', 'Fakss'],
])('%s labels a phone, and %s a fax', (phone, fax) => {
  expect(business(`<h1>Contact</h1><p>${fax}: +44 1225 460199<br>${phone}: 021 555 0100`).phone).toBe('021 555 0100');
});

test.each([
  ['الهاتف: 222 238 71', '71 238 222'],
  ['الهاتف: 71 238 222', '71 238 222'],
  ['الهاتف: 56 34 12 22 05', '05 22 12 34 56'],
  ['تلفن: ۰۲۱-۸۸۷۷۶۶۵۵', '021-88776655'],
  ['هاتف: 800 244 0123', '800 244 0123'],
  ['هاتف: 4412 0555', '4412 0555'],
  ['Τηλ/Φαξ: 210 1234567', '210 1234567'],
  ['電話/ＦＡＸ：03-1234-5678', '03-1234-5678'],
  ['2150 Tapo St, Simi Valley, CA 93063-3441', null],
  ['Tel: 222 238 71', '222 238 71'],
])('the phone in %s is %s', (line, phone) => {
  expect(business(`<h1>Contact</h1><p>${line}`).phone).toBe(phone);
});

test('a URL in markup is neither a name nor an address', () => {
  const store = { '@type': 'Store', name: 'https://cafe.test', address: { '@id': 'https://cafe.test/#place' }, telephone: '01225 460100' };
  expect(business(`<title>Bun</title>${script(store)}`)).toMatchObject({ name: 'Bun', address: null });
});

test.each([
  ['Mo-Fr 09:00-17:00; Sa off; PH 10:00-12:00', '09:00-17:00 " " " " - ?'],
  [['Mo -', 'Tu 09:00-17:00', 'We 00:00-00:00', 'Su '], '- 09:00-17:00 ? ? ? ? ?'],
  ['Mo-Su', '00:00-24:00 " " " " " "'],
])('the openingHours %j', (openingHours, expected) => {
  expect(week(business(script({ '@type': 'Store', name: 'Bun', openingHours })).openingHours)).toBe(expected);
});

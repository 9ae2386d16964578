import { expect, test } from 'vitest';
import { currencyOf } from '../../src/extract/values/currency.ts';
import { parseDate } from '../../src/extract/values/date.ts';
import { findPrices, parseAmount, parseNumber } from '../../src/extract/values/number.ts';

test.each([
  ['$1,299.50', 1299.5],
  ['1.299,50 €', 1299.5],
  ['1\u202f299,50\u00a0zł', 1299.5],
  ['CHF 1’299.50', 1299.5],
  ['₹1,29,900', 129900],
  ['Rs. 635,000', 635000],
  ['Rs.499', 499],
  ['1.299 €', 1299],
  ['Rp 1.250.000', 1250000],
  ['1.299,- Kč', 1299],
  ['12€50', 12.5],
  ['KWD 12.500', 12.5],
  ['١٢٫٥ ر.س', 12.5],
  ['￥１，２８０', 1280],
  ['1.5万円', 15000],
  ['$.99', 0.99],
  ['0,125', 0.125],
  ['−3,5 °C', -3.5],
  ['-$5', -5],
  ['($1,200.00)', -1200],
  ['(12 reviews)', 12],
  ['Model X-200', 200],
  ['Price - $5', 5],
  ['10-20', 10],
  ['4.5 out of 5', 4.5],
  ['1.2k views', 1200],
  ['2700K', 2700],
  ['10km', 10],
  ['1.5e3', 1500],
  ['$2.5m', 2.5e6],
  ['2.5m long', 2.5],
  ['$1.2B', 1.2e9],
  ['1,2 M€', 1.2e6],
  ['$1,250 million', 1.25e9],
  ['1万2000円', 12000],
  ['3億5,000万円', 3.5e8],
  ['1만 2천원', 12000],
  ['1만 2000원', 12000],
  ['£12 1/2 price', 12],
  ['18K gold', 18],
  ['2 1/2 in', 2.5],
  ['1½', 1.5],
  ['4/5', 4],
  ['129,000 TND', 129],
  ['sold out', null],
])('the number in %s is %s', (text, number) => {
  expect(parseNumber(text)).toBe(number);
});

test("the page's language settles a lone separator before three digits", () => {
  expect(['en', 'de', 'de-CH', null, 'not a language'].map((language) => parseNumber('1.234', language))).toEqual([
    1.234, 1234, 1.234, 1.234, 1.234,
  ]);
  expect(parseNumber('Rp 5.000/liter', 'en')).toBe(5000);
  expect(['en', 'fr_FR'].map((language) => parseNumber('1,234', language))).toEqual([1234, 1.234]);
  expect([parseNumber('1,799 €/l', 'de'), parseNumber('1.799 €/l', 'de'), parseNumber('$3.499/gal', 'en')]).toEqual([1.799, 1799, 3.499]);
});

test.each([
  ['1,2 mil', 'es', 1200],
  ['1,2 mil. Kč', 'cs', 1.2e6],
  ['5 mil', 'en', 5],
  ['3,1 mil millones', 'es', 3.1e9],
  ['1,2 Billionen Euro', 'de', 1.2e12],
  ['3,1 Bio. Euro', 'de', 3.1e12],
  ['6 Bio Eier', 'de', 6],
  ['2 mille-feuilles', 'fr', 2],
  ['2,5 M', 'fr', 2.5e6],
  ['15 M de vues', 'fr', 15e6],
  ['Câble 10 M', 'fr', 10],
  ['1,2 t', 'da', 1.2],
  ['2.5L', 'en-IN', 2.5],
  ['₹25L', 'en-IN', 2.5e6],
  ['$25 M L XL', 'en', 25],
  ['Flat 4B in Leeds', 'en', 4],
  ['15 B görüntüleme', 'tr', 15000],
  ['$3B', 'tr', 3e9],
  ['Rp 2,5 M', 'id', 2.5e9],
  ['Rp 2,5jt', 'en', 2.5e6],
  ['2,5 mln zł', null, 2.5e6],
  ['2,5 millones', null, 2.5e6],
  ['3 millionaires', 'en', 3],
  ['2,5 ล้านบาท', 'th', 2.5e6],
  ['5천만원', 'ko', 5e7],
  ['3천500만원', 'ko', 3.5e7],
  ['1조 2,000억원', 'ko', 1.2e12],
  ['제3조 목적', 'ko', 3],
  ['1万 2万', 'ja', 1e4],
  ['1.2万亿', null, 1.2e12],
  ['2万亿元', 'zh', 2e12],
  ['5千克', 'zh', 5],
  ['$50-60K', 'en', 50000],
  ['2 bis 3 Mio. Euro', 'de', 2e6],
  ['1-10k', 'en', 1],
  ['2-3 m', 'en', 2],
  ['၁,၂၃၄', 'my', 1234],
  ['$1,299.00 M.N.', 'es-MX', 1299],
  ['$99M.N.', 'es-MX', 99],
  ['$99 M.N.', 'es-MX', 99],
  ['$ 49.900 M/CTE', 'es-CO', 49900],
  ['kr. 199 t.o.m. søndag', 'da', 199],
  ['18 mm', 'pt-PT', 18],
  ['45 εκ.', 'el', 45],
  ['2,5 εκ. €', 'el', 2.5e6],
  ['320 tr.', 'vi', 320],
  ['15tr', 'vi', 15e6],
  ['300 mil', 'cs', 300],
  ['300 mil', 'es', 3e5],
  ['3-6M', 'en', 3],
  ['$2-3m', 'en', 2e6],
  ['£4.99 - 10m roll', 'en', 4.99],
  ['Cable 2 M negro', 'es', 2],
  ['Or 18 k', 'fr', 18],
  ['3B yazıcı', 'tr', 3],
  ['₹1.2 Cr', 'en', 1.2e7],
])('the number in %s (%s) is %s', (text, language, number) => {
  expect(parseNumber(text, language)).toBe(number);
});

test('thousands and millions as any locale spells them read back', () => {
  for (const locale of 'en de fr es pt pt-PT it nl sv da fi pl cs hr hu ro ru uk el tr lt he ar-EG fa hi th vi id ja zh ko'.split(' ')) {
    for (const amount of [1200, 15000, 2.5e6, 3.1e9]) {
      const text = amount.toLocaleString(locale, { notation: 'compact', compactDisplay: 'long' });
      expect(parseNumber(text, locale), `${locale} ${text}`).toBe(amount);
    }
  }
});

test('a price as any locale prints it reads back', () => {
  const locales =
    'en-US de-DE de-CH fr-FR es-ES pt-BR it-IT nl-NL sv-SE pl-PL cs-CZ ru-RU tr-TR en-IN ja-JP ko-KR ar-EG fa-IR he-IL bn-BD'.split(' ');
  for (const locale of locales) {
    for (const amount of [0.99, 12.5, 1234, 1234567.89, -45.1]) {
      const text = amount.toLocaleString(locale, { style: 'currency', currency: 'EUR' });
      expect(parseNumber(text, locale), `${locale} ${text}`).toBe(amount);
    }
  }
});

test('prices are amounts with a currency, and markup writes them for machines', () => {
  expect(findPrices('3 for £10, was 12,50 EUR; try 5')).toEqual([
    { amount: 10, sign: '£' },
    { amount: 12.5, sign: 'EUR' },
  ]);
  expect(['19.990', '26,00 €', '1,299', 5, {}].map(parseAmount)).toEqual([19.99, 26, 1299, 5, null]);
  expect([currencyOf('$'), currencyOf('$', ['ca']), currencyOf('US $', ['ca']), currencyOf('kr', ['dk'])]).toEqual([
    'USD',
    'CAD',
    'USD',
    'DKK',
  ]);
});

test.each([
  ['2024-03-05T14:30:00.123+01:00', null, '2024-03-05T14:30:00+01:00'],
  ['Tue, 05 Mar 2024 14:30:00 GMT', null, '2024-03-05T14:30:00Z'],
  ['Posted Sept. 5th, 2024 at 2:30 p.m. EST', 'en', '2024-09-05T14:30:00-05:00'],
  ['5 March 2024, 10:00-12:00', 'en', '2024-03-05T10:00:00'],
  ['1er août 2024 à 9h05', null, '2024-08-01T09:05:00'],
  ['03/04/2025', 'en-US', '2025-03-04'],
  ['03/04/2025', 'en-GB', '2025-04-03'],
  ['25/04/25', 'en-US', '2025-04-25'],
  ['3.4.2025', null, '2025-04-03'],
  ['1709649000', null, '2024-03-05T14:30:00Z'],
  ['31 February 2024', 'en', null],
  ['March 5, 2024 7:00 - 9:00 PM', 'en', '2024-03-05T19:00:00'],
  ['March 5, 2024, 11-1pm', 'en', '2024-03-05T11:00:00'],
  ['5th March 2024, 7.30pm', 'en', '2024-03-05T19:30:00'],
  ['05.03.2024 14.30 Uhr', 'de', '2024-03-05T14:30:00'],
  ['5 March 2024, 14.30 euros', 'en', '2024-03-05'],
  ['5 de marzo de 2024, 3:30 p. m.', 'es', '2024-03-05T15:30:00'],
  ['2024年3月5日 下午3:30', 'zh', '2024-03-05T15:30:00'],
  ['2024-03-05 14:30 -0500', null, '2024-03-05T14:30:00-05:00'],
  ['2024-03-05 14:30 CST', 'zh-CN', '2024-03-05T14:30:00+08:00'],
  ['Tue Mar 05 14:30:00 UTC 2024', null, '2024-03-05T14:30:00Z'],
  ['5-7 March 2024', 'en', '2024-03-05'],
  ['Mar 5-7, 2024', 'en', '2024-03-05'],
  ['05.03. - 07.03.2024', 'de', '2024-03-05'],
  ['28 Dec - 3 Jan 2024', 'en', '2023-12-28'],
  ['30.-02.06.2024', 'de', '2024-05-30'],
  ['Dates: 5 – 7 March 2024', 'en', '2024-03-05'],
  ['Friday 5 April - Sunday 7 April 2024', 'en', '2024-04-05'],
  ['del 28 de febrero al 3 de marzo de 2024', 'es', '2024-02-28'],
  ['Version 12.03.2024', 'de', '2024-03-12'],
  ['2024-03-05 15 点击', 'zh', '2024-03-05'],
  ['2024年3月5日 10時半', 'ja', '2024-03-05T10:30:00'],
  ['2024年3月5日 9时5分', 'zh', '2024-03-05T09:05:00'],
  ['March 5, 2024 8:30 - 8:00 pm', 'en', '2024-03-05T08:30:00'],
  ['No. 12 – 7 March 2024', 'en', '2024-03-07'],
  ['Issue 12 - 7 March 2024', 'en', '2024-03-07'],
  ['Room 2 - 7 March 2024', 'en', '2024-03-07'],
  ['v1.2.10 released 5 March 2024', 'en', '2024-03-05'],
  ['05-Mar-24', 'en', '2024-03-05'],
  ['5 มีนาคม 2567', 'th', '2024-03-05'],
  ['5/1/2567', 'th', '2024-01-05'],
  ['5 ม.ค. 67', 'th', '2024-01-05'],
  ['5/1/67', 'th', '2024-01-05'],
  ['01/01/2500', 'en', '2500-01-01'],
  ['۱۴۰۲/۱۰/۱۵', null, '2024-01-05'],
  ['30 اسفند 1403', 'fa', '2025-03-20'],
  ['1402/12/30', 'fa', null],
  ['1445/06/23هـ', 'ar', null],
  ['1445/06/23هـ الموافق 2024/01/05م', 'ar', '2024-01-05'],
  ['29 مايو 1453', 'ar', '1453-05-29'],
  ['1453-05-29', 'en', '1453-05-29'],
  ['5 كانون الثاني 2024', 'ar', '2024-01-05'],
  ['5 ابريل 2024 3:07 مساءً', 'ar', '2024-04-05T15:07:00'],
  ['5 أبريل 2024 م 3:07', 'ar', '2024-04-05T03:07:00'],
  ['令和元年5月1日', 'ja', '2019-05-01'],
  ['民國113年1月5日', 'zh-TW', '2024-01-05'],
  ['24.01.23', 'ko', '2024-01-23'],
  ['24년 1월 23일', 'ko', '2024-01-23'],
  ['24-01-23', 'sv', '2024-01-23'],
  ['23.01.24', 'sv', '2024-01-23'],
  ['05/01/2024', 'sv', '2024-01-05'],
  ['12-3-4', 'ja', null],
  ['10.2.3', 'zh', null],
  ['5 Ιαν 2024, 3:07 μμ', 'en', '2024-01-05T15:07:00'],
  ['2024年1月5日 3:07 下午', 'zh', '2024-01-05T15:07:00'],
  ['2024年1月5日 晚上12点', 'zh', '2024-01-05T00:00:00'],
  ['5. Januar 2024, 8 Uhr abends', 'de', '2024-01-05T20:00:00'],
  ['5. Januar 2024, 12:30 am Bahnhof', 'de', '2024-01-05T12:30:00'],
  ['5 January 2024, 2:00 at night', 'en', '2024-01-05T02:00:00'],
  ['5 January 2024, 11:00 at night', 'en', '2024-01-05T23:00:00'],
  ['05/01/2024 3:07:00 CH', 'vi', '2024-01-05T15:07:00'],
  ['5. januar 2024 kl. 15.07', 'nb', '2024-01-05T15:07:00'],
  ['5.1.2024 15.07.2024', 'fi', '2024-01-05'],
  ['15:07, 5 January 2024', 'en', '2024-01-05T15:07:00'],
  ['3:07 PM · Jan 5, 2024', 'en', '2024-01-05T15:07:00'],
  ['Posted at 15:07 GMT on Friday, 5 January 2024', 'en', '2024-01-05T15:07:00Z'],
  ['10:00-12:00, 5 January 2024', 'en', '2024-01-05T10:00:00'],
  ['12:45 · 5 January 2024', 'en', '2024-01-05'],
  ['2024年3月5日 午後0時30分', 'ja', '2024-03-05T12:30:00'],
  ['2024年3月5日 下午约3时', 'zh', '2024-03-05T15:00:00'],
  ['15-03-24', 'en-ZA', '2024-03-15'],
  ['15.03.24', 'lt', '2024-03-15'],
  ['04:32 Min. 05.03.2024', 'de', '2024-03-05'],
  ['5. März 2024 12:30 am', 'de', '2024-03-05T00:30:00'],
  ['5 mars 2024 09:30 EM-kval', 'sv', '2024-03-05T09:30:00'],
  ['5. marts 2024 12.50 kr', 'da', '2024-03-05'],
  ['1445/05/03 ه.ق', 'fa', null],
  ['1445/05/03 AH', 'en', null],
  ['令和6.3.5', 'ja', '2024-03-05'],
  ['yesterday', 'en', null],
])('the date in %s (%s) is %s', (text, language, date) => {
  expect(parseDate(text, language)).toBe(date);
});

test('a date and a time as any locale prints them read back', () => {
  for (const locale of 'en en-GB de fr-CA es-MX sv da fi lv sr-Latn el ar-EG ar-MA fa ur hi bn th vi id ms ja zh-TW ko'.split(' ')) {
    for (const dateStyle of ['long', 'medium', 'short']) {
      for (const time of ['2024-01-23T15:07:00', '2024-05-05T00:07:00', '2024-07-11T12:07:00']) {
        const text = new Date(`${time}Z`).toLocaleString(locale, { dateStyle, timeStyle: 'short', timeZone: 'UTC' });
        expect(parseDate(text, locale), `${locale} ${text}`).toBe(time);
      }
    }
  }
});

test('a date as any locale prints it reads back', () => {
  for (const locale of 'en en-GB de fr es pt it nl sv da fi pl cs hr hu ru uk el tr lt he ar-EG ja zh ko'.split(' ')) {
    for (const dateStyle of ['full', 'long', 'medium']) {
      for (const month of [2, 4, 8, 10]) {
        const text = new Date(2024, month, 5).toLocaleDateString(locale, { dateStyle });
        expect(parseDate(text, locale), `${locale} ${text}`).toBe(`2024-${String(month + 1).padStart(2, '0')}-05`);
      }
    }
  }
});

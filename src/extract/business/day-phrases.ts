// Names of days that are no single word between spaces, and so are matched as phrases. All are folded.

const HEBREW = ['שני', 'שלישי', 'רביעי', 'חמישי', 'שישי', 'שבת', 'ראשון'];
/** A letter is a day with its geresh, or at either end of a range from Sunday. */
const HEBREW_LETTERS = [
  "ב['׳]",
  "ג['׳]",
  "ד['׳]",
  "ה['׳]|(?<=א ?[-–] ?)ה",
  "ו['׳]|(?<=א ?[-–] ?|יום )ו",
  "ש['׳]",
  "א['׳]|א(?= ?[-–] ?[הו])",
];
const ARABIC = ['ال[اإ]ثنين', 'الثلاثاء', 'ال[اأ]ربعاء', 'الخميس', 'الجمع[ةه]', 'السبت', 'ال[اأ]حد'];
const PERSIAN = ['دو ?شنبه', 'سه ?شنبه', 'چهار ?شنبه', 'پنج ?شنبه', 'جمعه', 'شنبه', '[یي][کك] ?شنبه'];
const THAI = ['จันทร์', 'อังคาร', 'พุธ', 'พฤหัส(?:บดี)?', 'ศุกร์', 'เสาร์', 'อาทิตย์'];
const VIETNAMESE = ['thu hai', 'thu ba', 'thu tu', 'thu nam', 'thu sau', 'thu bay', 'chu nhat'];
const CHINESE = ['一', '二', '三', '四', '五', '六', '[日天]'];
const CHINESE_WEEK = '(?:星期|[周週]|[禮礼]拜)';

/** The source of a pattern for each day, from Monday on. In "周一至五" the end leaves out the word for the week. */
export const DAY_PHRASES: string[] = HEBREW.map((_, day) =>
  [
    `(?:ו?ב?(?:יום|ימי|ימים) |ו)?(?:${HEBREW[day]}|${HEBREW_LETTERS[day]})`,
    `و?${ARABIC[day]}`,
    PERSIAN[day],
    `(?:วัน)?${THAI[day]}`,
    VIETNAMESE[day],
    `(?:${CHINESE_WEEK}|(?<=${CHINESE_WEEK}[一二三四五六] ?[至到~～、-] ?))${CHINESE[day]}`,
  ].join('|'),
);

// Names, phone numbers and addresses on model-labelled pages. The part `meta` has what they cost.
import { answersOnRealPages } from '../businesses/real.ts';
import { type Answer, answersOn, FIELDS } from '../businesses/score.ts';
import { printTable } from '../support/table.ts';

function rowsOf(set: string, all: Answer[]): Record<string, string | number>[] {
  return FIELDS.flatMap((field) => {
    const answers = all.filter((answer) => answer.field === field);
    const count = (verdict: string, hasValue = true): number =>
      answers.filter((answer) => answer.verdict === verdict && (answer.label !== null) === hasValue).length;
    const counts = { right: count('right'), wrong: count('wrong'), missing: count('missing') };
    const without = { 'pages with none': count('right', false) + count('wrong', false), 'given one': count('wrong', false) };
    return answers.length > 0 ? { 'model-labelled': `${set}: ${field}`, ...counts, ...without } : [];
  });
}

export default async function businesses(): Promise<void> {
  printTable([...rowsOf('written, tuned on', answersOn('tuning')), ...rowsOf('written, held out', answersOn('held-out'))]);
  console.log();
  printTable(rowsOf('real, held out', answersOnRealPages()));
}

// Names, phone numbers and addresses on model-labelled contact pages from many countries. The part `meta` has what they cost.
import { answersOn, FIELDS } from '../businesses/score.ts';
import { printTable } from '../support/table.ts';

export default async function businesses(): Promise<void> {
  const rows = (['tuning', 'held-out'] as const).flatMap((part) => {
    const answers = answersOn(part);
    return FIELDS.map((field) => {
      const count = (verdict: string): number => answers.filter((answer) => answer.field === field && answer.verdict === verdict).length;
      return { 'model-labelled': `${part} ${field}`, right: count('right'), wrong: count('wrong'), missing: count('missing') };
    });
  });
  printTable(rows);
}

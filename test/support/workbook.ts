// Workbooks are read by openpyxl, which shares no code with what writes them.
import { execFileSync, spawnSync } from 'node:child_process';

const PYTHON = '/usr/bin/python3';
const READ = `
import json, sys, openpyxl
sheets = openpyxl.load_workbook(sys.argv[1]).worksheets
print(json.dumps([[[[cell.data_type, cell.value] for cell in row] for row in sheet.iter_rows()] for sheet in sheets], default=str))`;

/** False where openpyxl is not installed. In CI that is a failure. */
export function haveOpenpyxl() {
  if (spawnSync(PYTHON, ['-c', 'import openpyxl']).status === 0) return true;
  if (process.env.CI) throw new Error('The tests of workbooks need python3-openpyxl.');
  console.warn('The tests of workbooks are skipped: install python3-openpyxl.');
  return false;
}

/** The rows of each sheet. A cell is its type (s, n, b, d, or f for a formula) and its value. */
export function readWorkbook(file) {
  return JSON.parse(execFileSync(PYTHON, ['-c', READ, file], { encoding: 'utf8' }));
}

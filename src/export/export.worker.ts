import { workerData } from 'piscina';
import { openArchive } from '../archive/open.ts';
import { readContent } from '../corpus/content.ts';
import type { StoredPage } from '../store/reader.ts';
import { JobRunner, type JobSetup, type Outcome } from './runner.ts';

const setup: JobSetup = workerData;
const archive = await openArchive(setup.archive);
const runner = await JobRunner.start(setup, (page) => readContent(archive, page));

export default (pages: StoredPage[]): Promise<Outcome[]> => runner.work(pages);

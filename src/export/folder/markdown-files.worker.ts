import { serveStep } from '../../corpus/work/worker.ts';
import { type FilesJob, markdownFilesStep } from './markdown-files.ts';

export default serveStep((_, job: FilesJob) => markdownFilesStep(job));

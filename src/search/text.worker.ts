import { serveStep } from '../corpus/work/worker.ts';
import { textStep } from './page-text.ts';

export default serveStep(textStep);

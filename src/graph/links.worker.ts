import { serveStep } from '../corpus/work/worker.ts';
import { linksStep } from './page-links.ts';

export default serveStep(linksStep);
